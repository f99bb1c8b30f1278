// How views, flight and the tables of cells scale.
#include <algorithm>
#include <cmath>

#include "bench/host.hpp"
#include "bench/scale.hpp"
#include "bench/timing.hpp"

namespace sward::viewer::scale {
namespace {

// The second has ten times the cells.
constexpr double near_cull = 1000;
constexpr double far_cull = 3200;

constexpr int flight_ticks = 600;
constexpr double metres_a_tick = 0.5;

void add_ground_for_flight(Field& field, double cull) {
    const double reach = 1.2 * cull;
    field.add_chunks({{-reach, -reach}, {reach + flight_ticks * metres_a_tick, reach}});
    field.look_from({});
}

struct Flight {
    Series ticks;
    Series frames;  // with what the workers did
    std::uint64_t cells = 0;
};

template <class Work>
Flight fly(Field& field, Work&& work) {
    Flight flight;
    for (int tick = 1; tick <= flight_ticks; ++tick) {
        field.look_from({tick * metres_a_tick, 0});
        const double ms = field.tick();
        flight.ticks.add(ms);
        flight.frames.add(ms + cpu_ms_of(work));
    }
    flight.cells = field.system.stats().cells_wanted;
    return flight;
}

Report compared(const Flight& near, const Flight& far) {
    const auto figures = [](const Flight& flight) {
        return Report()
            .add("cells", flight.cells)
            .add("tick_mean_ms", flight.ticks.mean())
            .add("tick_p99_ms", flight.ticks.percentile(0.99))
            .add("with_workers_mean_ms", flight.frames.mean());
    };
    return Report()
        .add("1x", figures(near))
        .add("10x", figures(far))
        .add("ratio", far.ticks.mean() / near.ticks.mean())
        .add("ratio_with_workers", far.frames.mean() / near.frames.mean());
}

void find_all(Field& field) {
    do {
        field.tick();
    } while (field.system.stats().finding_cells);
}

}  // namespace

Report walking_views(const Settings& settings) {
    const auto walk = [&](std::uint64_t views) {
        Field field(settings, {.density = 1});
        const auto place = [](std::uint64_t view, double walked) {
            const std::uint64_t row = view / 16;
            return Vec2d{static_cast<double>(view % 16) * 2048 + walked + static_cast<double>(mix64(view) % 640) / 10,
                         static_cast<double>(row) * 2048 + static_cast<double>(mix64(~view) % 640) / 10};
        };
        for (std::uint64_t view = 0; view < views; ++view) {
            const Vec2d at = place(view, 0);
            field.add_chunks({{at.x - 128, at.z - 128}, {at.x + 160, at.z + 128}});
            field.look_from(at, view);
        }
        field.settle();
        Series ticks;
        for (int tick = 1; tick <= 1200; ++tick) {
            ticks.add(cpu_ms_of([&] {
                for (std::uint64_t view = 0; view < views; ++view) field.look_from(place(view, tick * 1.5 / 60), view);
                must(field.system.tick());
            }));
            field.executor->drain();
        }
        return ticks.mean();
    };
    return compared("views", 25, 250, "set_views_and_tick_mean_ms", walk(25), walk(250));
}

Report flying_over_budget(const Settings& settings) {
    const auto flight = [&](double cull, bool scope) {
        Field field(settings, {.cull = cull});
        add_ground_for_flight(field, cull);
        field.settle();
        if (field.system.stats().cells_over_budget == 0) throw Refused{{"the grass fits in the budget"}};
        double ticks = 0;
        return fly(field, [&] {
            field.executor->drain();
            if (!scope) return;
            ++ticks;
            const Cone cone{{std::cos(ticks * 0.02), 0, std::sin(ticks * 0.02)}, 35};
            must(field.system.set_view(
                {.id = ViewId{1}, .position = {ticks * metres_a_tick, 3, 0}, .distance_scale = 4, .cone = cone}));
        });
    };
    return compared(flight(near_cull, false), flight(far_cull, false))
        .add("with_a_turning_scope", compared(flight(near_cull, true), flight(far_cull, true)));
}

Report flying_with_a_backlog(const Settings& settings) {
    const auto flight = [&](double cull) {
        Field field(settings, {.density = 1, .cull = cull, .cells_per_task = 1});
        add_ground_for_flight(field, cull);
        find_all(field);
        return fly(field, [&] {
            for (int task = 0; task < 8; ++task) field.executor->step();
        });
    };
    return compared(flight(near_cull), flight(far_cull));
}

Report finding_cells(const Settings& settings) {
    const auto find = [&](double cull) {
        Field field(settings, {.density = 1, .cull = cull});
        add_ground_for_flight(field, cull);
        const double first = field.tick();
        double worst = first;
        while (field.system.stats().finding_cells) worst = std::max(worst, field.tick());
        const Stats& stats = field.system.stats();
        return Report()
            .add("cells", stats.cells_wanted)
            .add("first_tick_ms", first)
            .add("worst_tick_ms", worst)
            .add("ticks", stats.tick);
    };
    return Report().add("1x", find(near_cull)).add("10x", find(far_cull));
}

Report bookkeeping(const Settings& settings) {
    const auto measure = [&](double cull) {
        Field field(settings, {.density = 0.25, .cull = cull, .content = PatchContent::instances});
        add_ground_for_flight(field, cull);
        const std::uint64_t before = heap_bytes();
        const auto per_cell = [&] {
            const Stats& stats = field.system.stats();
            const auto cells = static_cast<double>(stats.cells_wanted);
            return Report()
                .add("counted_bytes", static_cast<double>(stats.bookkeeping_bytes) / cells)
                .add("heap_bytes", static_cast<double>(heap_bytes() - before) / cells);
        };
        find_all(field);
        Report report = Report().add("cells", field.system.stats().cells_wanted).add("a_queued_cell", per_cell());
        field.settle();
        return report.add("a_shown_cell", per_cell());
    };
    return Report().add("1x", measure(near_cull)).add("10x", measure(far_cull));
}

}  // namespace sward::viewer::scale
