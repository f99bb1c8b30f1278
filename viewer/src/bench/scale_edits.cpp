// How exclusions, edits and queries scale.
#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "bench/scale.hpp"
#include "bench/timing.hpp"

namespace sward::viewer::scale {
namespace {

constexpr double wide_chunk = 512;

/// Spread evenly and at random over a square.
Vec2d spot(std::uint64_t index, double side, Vec2d corner = {}) {
    const std::uint64_t bits = mix64(index);
    return {corner.x + side * static_cast<double>(bits >> 32) * 0x1p-32,
            corner.z + side * static_cast<double>(bits & 0xffffffff) * 0x1p-32};
}

void set_exclusions(Field& field, std::uint64_t count, double side, Vec2d corner = {}) {
    for (std::uint64_t i = 0; i < count; ++i) {
        must(field.system.set_exclusion(ExclusionId{i}, {Circle{spot(i, side, corner), 0.5}}));
    }
}

using Heights = std::shared_ptr<std::vector<float>>;

Heights level(std::uint32_t posts) { return std::make_shared<std::vector<float>>(std::size_t{posts} * posts); }

HeightfieldDesc desc_of(const Heights& heights, std::uint32_t posts) {
    return {.posts = {posts, posts}, .heights = Samples<float>{*heights}, .owner = heights};
}

void add_level_chunk(Field& field, std::uint32_t posts) {
    must(field.system.add_chunk({}, must(Heightfield::create(desc_of(level(posts), posts)))));
}

/// Ticks until the chunk's edits are shown, and returns the ticks' times.
Series show_edits(Field& field, std::uint64_t& ticks) {
    Series times;
    for (ticks = 0; !must(field.system.chunk_status({})).up_to_date; ++ticks) {
        times.add(field.tick());
        field.executor->drain();
    }
    return times;
}

/// Medians of rounds that take turns, so that both sizes meet the same machine.
template <class Measure>
std::array<double, 2> medians(int rounds, Measure&& measure) {
    std::array<Series, 2> series;
    for (int round = 0; round < 2 * rounds; ++round) series[round % 2].add(measure(round % 2 == 1));
    return {series[0].median(), series[1].median()};
}

}  // namespace

Report setting_exclusions(const Settings& settings) {
    const auto ms = medians(5, [&](bool large) {
        Field field(settings, {});
        add_level_chunk(field, 513);
        return cpu_ms_of([&] { set_exclusions(field, large ? 20'000 : 2'000, wide_chunk); });
    });
    return compared("exclusions", 2'000, 20'000, "ms", ms[0], ms[1]);
}

Report showing_exclusions(const Settings& settings) {
    // With no executor the ticks do all the work themselves.
    const auto worst_tick = [&](std::uint32_t posts, bool has_executor) {
        const auto ms = medians(3, [&](bool large) {
            Field field(settings, {.cull = 0, .has_executor = has_executor});
            add_level_chunk(field, posts);
            field.settle();
            set_exclusions(field, large ? 10'000 : 1'000, posts - 1);
            std::uint64_t ticks = 0;
            return show_edits(field, ticks).percentile(1);
        });
        return compared("exclusions", 1'000, 10'000, "worst_tick_ms", ms[0], ms[1]);
    };
    const auto over_many_chunks = [&](bool large) {
        const double side = large ? 6400 : 2048;
        Field field(settings, {.density = 1, .cull = 0});
        field.add_chunks({{0, 0}, {side, side}});
        field.settle();
        set_exclusions(field, 10'000, side);
        double worst = 0;
        do {
            worst = std::max(worst, field.tick());
            field.executor->drain();
        } while (field.system.stats().chunks_edited > 0);
        return worst;
    };
    const auto spread = medians(3, over_many_chunks);
    return Report()
        .add("many_chunks", compared("chunks", 1'024, 10'000, "worst_tick_ms", spread[0], spread[1]))
        .add("512_m_chunk", worst_tick(513, true))
        .add("512_m_chunk_no_executor", worst_tick(513, false))
        .add("64_m_chunk_no_executor", worst_tick(65, false));
}

Report adding_a_chunk(const Settings& settings) {
    std::array fields{Field(settings, {}), Field(settings, {})};
    set_exclusions(fields[0], 5'000, 8'000, {-4'000, 100});
    set_exclusions(fields[1], 50'000, 8'000, {-4'000, 100});
    const auto surface = must(Heightfield::create(desc_of(level(65), 65)));
    constexpr int calls = 200;
    const auto ms = medians(9, [&](bool large) {
        System& system = fields[large ? 1 : 0].system;
        return cpu_ms_of([&] {
            for (int i = 0; i < calls; ++i) {
                must(system.add_chunk({}, surface));
                must(system.remove_chunk({}));
            }
        });
    });
    return compared("exclusions_elsewhere", 5'000, 50'000, "add_and_remove_us", ms[0] * 1e3 / calls,
                    ms[1] * 1e3 / calls);
}

Report asking_for_cover(const Settings& settings) {
    std::array fields{Field(settings, {}), Field(settings, {})};
    for (Field& field : fields) add_level_chunk(field, 513);
    set_exclusions(fields[0], 1'000, wide_chunk);
    set_exclusions(fields[1], 10'000, wide_chunk);
    constexpr std::uint64_t calls = 2'000;
    const auto ms = medians(9, [&](bool large) {
        return cpu_ms_of([&] {
            for (std::uint64_t i = 0; i < calls; ++i) must(fields[large ? 1 : 0].system.cover_at(spot(~i, wide_chunk)));
        });
    });
    return compared("exclusions", 1'000, 10'000, "us", ms[0] * 1e3 / calls, ms[1] * 1e3 / calls);
}

Report editing_two_corners(const Settings& settings) {
    const auto time_edits = [&](std::uint32_t posts) {
        // Level, then one corner raised, then both.
        const std::array heights{level(posts), level(posts), level(posts)};
        (*heights[1])[posts + 1] = (*heights[2])[posts + 1] = 1;
        (*heights[2])[heights[2]->size() - posts - 2] = 1;
        const Rect near{{1, 1}, {1, 1}};
        const Rect far{{posts - 2.0, posts - 2.0}, {posts - 2.0, posts - 2.0}};

        Field field(settings, {.density = 4, .cull = 0, .content = PatchContent::instances});
        auto surface = must(Heightfield::create(desc_of(heights[0], posts)));
        must(field.system.add_chunk({}, surface));
        field.settle();
        const auto edit = [&](std::size_t to, const Rect& rect) {
            surface = must(surface->edited(desc_of(heights[to], posts), rect));
            must(field.system.set_surface({}, surface, rect));
        };
        Series times;
        for (int round = 0; round < 100; ++round) {
            times.add(cpu_ms_of([&] {
                const bool raising = round % 2 == 0;
                edit(1, raising ? near : far);
                edit(raising ? 2 : 0, raising ? far : near);
                std::uint64_t ticks = 0;
                show_edits(field, ticks);
            }));
        }
        return times.median() * 1e3;
    };
    return compared("posts_a_side", 649, 2049, "arrays_to_commit_us", time_edits(649), time_edits(2049));
}

Report comparing_whole_chunks(const Settings& settings) {
    const auto edit = [&](std::uint32_t posts) {
        Field field(settings, {.density = 0.25, .cull = 0, .content = PatchContent::instances, .has_executor = false});
        add_level_chunk(field, posts);
        field.settle();
        const Heights heights = level(posts);
        (*heights)[posts + 1] = 1;
        must(field.system.set_surface({}, must(Heightfield::create(desc_of(heights, posts)))));
        std::uint64_t ticks = 0;
        const double worst = show_edits(field, ticks).percentile(1);
        return Report().add("posts_a_side", posts).add("worst_tick_ms", worst).add("ticks", ticks);
    };
    return Report().add("1x", edit(1297)).add("10x", edit(4097));
}

Report asking_along_a_line(const Settings& settings) {
    Field field(settings, {});
    field.add_chunks({{0, 0}, {1100, 128}});
    field.add_chunks({{0, 128}, {768, 768}});
    const auto along = [&](double metres) {
        const double step = metres / std::numbers::sqrt2;
        const auto ms = medians(9, [&](bool diagonal) {
            const Vec2d start{3, 5};
            const Vec2d end = diagonal ? Vec2d{start.x + step, start.z + step} : Vec2d{start.x + metres, start.z};
            return cpu_ms_of([&] { must(field.system.plants_in(Polyline{{start, end}, 1})); });
        });
        return Report()
            .add("metres", metres)
            .add("along_x_ms", ms[0])
            .add("diagonal_ms", ms[1])
            .add("ratio", ms[1] / ms[0]);
    };
    return Report().add("1x", along(100)).add("10x", along(1000));
}

}  // namespace sward::viewer::scale
