// Cuts and canopy queries on the default world, around its starting point.
#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include <sward/canopy.hpp>
#include <sward/condition.hpp>

#include "bench/host.hpp"
#include "bench/must.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "world/server.hpp"

namespace sward::viewer {
namespace {

Report in_microseconds(const Series& ms) {
    return Report().add("median", 1000 * ms.median()).add("p99", 1000 * ms.percentile(0.99));
}

/// Drives up and down a square of 100 m at 2 m/s, with 60 cuts a second. `cut` takes each one's number and ends.
template <class Cut>
void drive_mower(Condition& condition, Vec2d centre, double pass_width, std::uint64_t cuts, Cut cut) {
    constexpr std::uint64_t cuts_per_pass = 3000;
    for (std::uint64_t i = 0; i < cuts; ++i) {
        const std::uint64_t pass = i / cuts_per_pass;
        const auto point = [&](std::uint64_t step) {
            const double along = static_cast<double>(step) / 30 - 50;
            return Vec2d{centre.x + (pass % 2 == 0 ? along : -along),
                         centre.z - 50 + (static_cast<double>(pass) + 0.5) * pass_width};
        };
        must(condition.set_time(static_cast<double>(i) / 60));
        cut(i, point(i % cuts_per_pass), point(i % cuts_per_pass + 1));
    }
}

Report time_cuts(Condition& condition, Vec2d centre, std::uint64_t cuts) {
    constexpr std::uint64_t window = 1000;
    Series first;
    Series last;
    std::size_t clippings = 0;
    drive_mower(condition, centre, 2, cuts, [&](std::uint64_t i, Vec2d, Vec2d at) {
        const Footprint where{Circle{at, 1}};
        const double ms = milliseconds_of([&] { clippings += must(condition.cut(where, 0.1)).clippings.size(); });
        if (i < window) first.add(ms);
        if (i + window >= cuts) last.add(ms);
    });
    return Report()
        .add("cuts", cuts)
        .add("clippings", clippings)
        .add("first_1000_us", in_microseconds(first))
        .add("last_1000_us", in_microseconds(last))
        .add("last_over_first", last.median() / first.median());
}

/// Each on grass that nothing has touched, so all of it is harvested.
Report time_fresh_cuts(Condition& condition, Vec2d centre) {
    Series times;
    for (int row = -15; row < 15; ++row) {
        for (int column = -15; column < 15; ++column) {
            const Footprint where{Circle{{centre.x + 3.1 * column, centre.z + 3.1 * row}, 1}};
            times.add(milliseconds_of([&] { must(condition.cut(where, 0.1)); }));
        }
    }
    return in_microseconds(times);
}

/// The worst case: soft cuts at many heights and times, heaped on the same ground until few texels are alike.
Report time_heaped_cuts(Condition& condition, Vec2d centre) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> draw(0, 1);
    Series times;
    for (int i = 0; i < 2000; ++i) {
        must(condition.set_time(i));
        const Footprint where{Circle{{centre.x + 20 * draw(random), centre.z + 20 * draw(random)}, 1}, 0.3};
        const double height = 0.5 * draw(random);
        const double ms = milliseconds_of([&] { must(condition.cut(where, height)); });
        if (i >= 1000) times.add(ms);
    }
    return in_microseconds(times);
}

std::size_t swing_bytes(Condition& condition, Vec2d centre) {
    Polyline arc{.width = 0.6};
    for (int i = 0; i < 12; ++i)
        arc.points.push_back({centre.x + 1.5 * std::cos(i * 0.25), centre.z + 1.5 * std::sin(i * 0.25)});
    const ConditionVersion before = condition.version();
    must(condition.cut({arc, 0.1}, 0.3));
    return must(condition.changes_since(before)).size();
}

Report mow_hectare(Condition& condition, Vec2d centre, double soft_edge, PartProgress progress) {
    constexpr std::uint64_t cuts = 600'000;
    const std::uint64_t heap = heap_bytes();
    drive_mower(condition, centre, 0.5, cuts, [&](std::uint64_t done, Vec2d from, Vec2d to) {
        progress.reach(done, cuts);
        must(condition.cut({Polyline{{from, to}, 0.5}, soft_edge}, 0.05));
    });
    const auto in_mb = [](std::uint64_t bytes) { return static_cast<double>(bytes) / 1e6; };
    const double heap_mb = in_mb(heap_bytes() - heap);
    return Report()
        .add("tiles", condition.stats().tiles)
        .add("counted_mb", in_mb(condition.stats().memory_bytes + condition.stats().log_bytes))
        .add("heap_mb", heap_mb)
        .add("saved_mb", in_mb(must(condition.save()).size()));
}

Report time_queries(const Canopy& canopy, const DefaultWorld& world) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> offset(-50, 50);
    const auto anywhere = [&] { return Vec2d{world.start.x + offset(random), world.start.z + offset(random)}; };
    Series heights;
    double height_sum = 0;
    constexpr int batches = 1000;
    std::vector<Vec2d> points(100);
    for (int batch = 0; batch < batches; ++batch) {
        for (Vec2d& point : points) point = anywhere();
        heights.add(milliseconds_of([&] {
                        for (const Vec2d point : points) height_sum += must(canopy.height_at(point));
                    }) /
                    static_cast<double>(points.size()));
    }
    Series sights;
    Series rays;
    double hidden_sum = 0;
    std::uniform_real_distribution<double> above_ground(0.3, 2.5);
    for (int i = 0; i < batches; ++i) {
        const Vec2d middle = anywhere();
        const auto end = [&](double metres) {
            const Vec2d point{middle.x + metres * std::cos(i), middle.z + metres * std::sin(i)};
            return Vec3d{point.x, world.ground.height_at(point) + above_ground(random), point.z};
        };
        const Vec3d from = end(-50);
        const Vec3d to = end(50);
        sights.add(milliseconds_of([&] { hidden_sum += must(canopy.hidden(from, to)); }));
        rays.add(milliseconds_of([&] { must(canopy.raycast(from, to)); }));
    }
    return Report()
        .add("height_us", in_microseconds(heights))
        .add("mean_height", height_sum / batches / static_cast<double>(points.size()))
        .add("sight_100m_us", in_microseconds(sights))
        .add("mean_hidden", hidden_sum / batches)
        .add("ray_100m_us", in_microseconds(rays));
}

Result<Report> time_calls(const BenchOptions& options) {
    const Result<DefaultWorld> world = DefaultWorld::open(options);
    if (!world) return world.error();
    const Vec2d centre = world->start;
    Result<System> system = serve(world->description, world->ground, Circle{centre, 130});
    if (!system) return system.error();
    Condition& condition = system->condition();
    must(condition.set_regrowth(86'400));
    const std::vector<std::byte> untouched = must(condition.save());
    const auto afresh = [&]() -> Condition& {
        must(condition.load(untouched));
        return condition;
    };

    announce(options, "single calls");
    Report report;
    report.add("queries", time_queries(system->canopy(), *world));
    report.add("swing_bytes", swing_bytes(condition, centre));
    report.add("fresh_cut_us", time_fresh_cuts(afresh(), centre));
    report.add("queries_among_cuts", time_queries(system->canopy(), *world));
    report.add("heaped_cut_us", time_heaped_cuts(afresh(), centre));
    report.add("mowing", time_cuts(afresh(), centre, options.length.value_or(36'000)));
    report.add("hectare", mow_hectare(afresh(), centre, 0, {options, "hectare"}));
    report.add("hectare_with_soft_edge", mow_hectare(afresh(), centre, 0.1, {options, "hectare_with_soft_edge"}));
    return report;
}

}  // namespace

Result<Report> bench_cut(const BenchOptions& options) {
    for (const std::string& row : options.rows) {
        if (row != "calls" && row != "drawing")
            return Error{"no row is called '" + row + "'; there are calls, drawing"};
    }
    const auto wanted = [&](const char* row) {
        return options.rows.empty() || std::ranges::count(options.rows, row) > 0;
    };
    Result<Report> report = wanted("calls") ? time_calls(options) : Report();
    if (!report || !wanted("drawing")) return report;
    BenchOptions drawing = options;
    drawing.length.reset();  // It counts cuts.
    return report->add("drawing", must(or_skipped(bench_cut_frames(drawing))));
}

}  // namespace sward::viewer
