// The system's calls: refusals, misuse, statistics and settling.
#include <chrono>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

TEST(Refusals, CreationNamesTheBadField) {
    GrassType crowded = meadow();
    crowded.varieties[0].density = 5000.0;
    EXPECT_REFUSED(System::create({.grid = {.cell_size = 0.5}}), "cell_size");
    EXPECT_REFUSED(System::create({.types = {crowded}}), "density");
    EXPECT_REFUSED(System::create({.settings = {.quality = 4}}), "grass.quality");
}

TEST(Refusals, NameTheCauseAndLeaveEverythingAsItWas) {
    Host host({.types = {meadow(100)}});
    const ChunkId id{1};
    const ChunkId unknown{77};
    host.add_chunk(id, {{0, 0}, {32, 32}});
    host.exclude(ExclusionId{1}, Exclusion{Circle{{8, 8}, 4}});
    host.look_from({0, 2, 0});
    host.settle();
    const Grass grass = host.grass();
    const std::uint64_t builds = host.stats().builds;
    System& system = *host.system;
    const auto same = host.land.surface({{0, 0}, {32, 32}});
    const auto beside = host.land.surface({{32, 0}, {64, 32}});

    EXPECT_REFUSED(system.set_settings({.guard_band = not_a_number}), "grass.guard_band: nan is not a number");
    EXPECT_REFUSED(system.set_settings({.guard_band = 2, .discard_band = 1.5}), "is below grass.guard_band");
    EXPECT_REFUSED(system.set_settings({.max_tasks = 0, .density_scale = 0.5}), "grass.max_tasks");
    EXPECT_REFUSED(system.set_types({meadow(), meadow()}), "meadow");

    EXPECT_REFUSED(system.set_view({.position = {0, not_a_number, 0}}), "view 0: position");
    EXPECT_REFUSED(system.set_view({.position = {900, 0, 0}, .distance_scale = 0}), "distance_scale");
    EXPECT_REFUSED(system.remove_view(ViewId{5}), "view 5");

    EXPECT_REFUSED(system.add_chunk(ChunkId{2}, nullptr), "chunk 2: the surface is null");
    EXPECT_REFUSED(system.add_chunk(id, beside), "already resident");
    EXPECT_REFUSED(system.add_chunk(ChunkId{2}, host.land.surface({{31, 31}, {40, 40}})), "overlaps chunk 1");
    EXPECT_REFUSED(system.set_surface(id, nullptr), "null");
    EXPECT_REFUSED(system.set_surface(id, beside), "other bounds");
    EXPECT_REFUSED(system.set_surface(id, same, Rect{{0, not_a_number}, {1, 1}}), "changed rectangle");
    EXPECT_REFUSED(system.set_surface(unknown, same), "chunk 77: is not resident");
    EXPECT_REFUSED(system.remove_chunk(unknown), "chunk 77: is not resident");
    EXPECT_REFUSED(system.chunk_status(unknown), "chunk 77: is not resident");

    const auto replace = [&](std::vector<ChunkId> old_ids, std::vector<NewChunk> chunks) {
        return system.replace_chunks(old_ids, chunks);
    };
    EXPECT_REFUSED(replace({id, unknown}, {{id, same}}), "chunk 77");
    EXPECT_REFUSED(replace({id, id}, {}), "replaced twice");
    EXPECT_REFUSED(replace({id}, {{id, same}, {id, beside}}), "added twice");
    EXPECT_REFUSED(replace({id}, {{id, same}, {ChunkId{2}, beside}, {ChunkId{3}, beside}}), "overlaps chunk 2");

    EXPECT_REFUSED(system.set_exclusion(ExclusionId{1}, {Circle{{0, 0}, not_a_number}}), "radius");
    EXPECT_REFUSED(system.set_exclusion(ExclusionId{1}, {Polygon{{{0, 0}, {1, 1}}}}), "exclusion 1");
    EXPECT_REFUSED(system.set_exclusion(ExclusionId{1}, {Circle{}, {"moss"}}), "no type named 'moss'");
    EXPECT_REFUSED(system.remove_exclusion(ExclusionId{2}), "exclusion 2");
    EXPECT_REFUSED(system.end_stroke(), "no stroke is open");
    EXPECT_REFUSED(system.settle({.timeout_seconds = -1}), "timeout_seconds");

    host.frames(5);
    EXPECT_EQ(system.settings(), Settings{});
    EXPECT_EQ(host.stats().chunks, 1U);
    EXPECT_EQ(host.stats().builds, builds);
    EXPECT_EQ(host.grass(), grass);
    EXPECT_EQ(must(system.add_chunk(ChunkId{2}, beside)), Revision{2});
}

TEST(Refusals, AHostsOwnSurfaceMustHaveSaneBoundsAndHeights) {
    struct Claim final : Surface {
        Claim(Rect rect, Range heights) : rect(rect), heights(heights) {}
        Rect bounds() const override { return rect; }
        std::optional<GroundPoint> ground_at(Vec2d) const override { return std::nullopt; }
        float weight_at(LayerId, Vec2d) const override { return 0; }
        Range height_range(const Rect&) const override { return heights; }
        Rect rect;
        Range heights;
    };
    Host host({.types = {meadow()}});
    const auto add = [&](Rect rect, Range heights = {}) {
        return host.system->add_chunk(ChunkId{1}, std::make_shared<Claim>(rect, heights));
    };
    EXPECT_REFUSED(add({{0, 0}, {0, 8}}), "empty");
    EXPECT_REFUSED(add({{0, 0}, {not_a_number, 8}}), "not numbers");
    EXPECT_REFUSED(add({{-infinity, 0}, {0, 8}}), "1,000 km");
    EXPECT_REFUSED(add({{0, 0}, {8, 8}}, {not_a_number, 0}), "height range");
    must(add({{0, 0}, {8, 8}}, {1, -1}));
    EXPECT_EQ(host.settle(), SettleEnd::settled) << "a chunk may have no ground at all";
}

TEST(Misuse, ACallFromARenderersCallbackIsRefusedAndHarmsNothing) {
    Host host({.types = {meadow()}});
    std::vector<std::string> answers;
    const auto meddle = [&] {
        answers.push_back(refusal_of(host.system->tick()));
        answers.push_back(refusal_of(host.system->settle()));
        answers.push_back(refusal_of(host.system->remove_chunk(Host::chunk_at(0, 0))));
        answers.push_back(refusal_of(host.system->set_renderer(nullptr)));
        answers.push_back(refusal_of(host.system->cells()));
    };
    host.renderer->on_commit = [&](const Changes&) { meddle(); };
    host.renderer->on_prepare = [&](const PatchInfo&, const Patch&) {
        meddle();
        return Status{};
    };
    host.add_chunks(1, 1);
    host.frames(2);
    EXPECT_EQ(answers.size(), 5U * (2 + 4));
    EXPECT_THAT(answers, Each(HasSubstr("called from one of the system's own callbacks")));
    EXPECT_EQ(host.renderer->shown.size(), 4U);
}

TEST(Misuse, ASystemThatWasMovedFromSaysSo) {
    System first = must(System::create({}));
    System second = std::move(first);
    // NOLINTNEXTLINE(bugprone-use-after-move): that is the misuse
    EXPECT_REFUSED(first.tick(), "tick: the system has been moved from");
    EXPECT_TRUE(second.tick());
}

TEST(Statistics, FollowCellsFromWantedToShown) {
    Host host({.types = {meadow(), flowers()}, .settings = {.max_tasks = 1}});
    host.land.paint(square({0, 0}, 99), flower_layer, 0);
    host.renderer->on_commit = [&](const Changes&) { host.clock->time += std::chrono::microseconds(125); };
    host.add_chunks(1, 1);
    host.tick();
    const Stats& stats = host.stats();
    EXPECT_EQ(std::tie(stats.tick, stats.chunks, stats.chunks_visited), std::tuple(1, 1, 1));
    EXPECT_EQ(std::tie(stats.cells_wanted, stats.cells_in_flight, stats.cells_built), std::tuple(8, 8, 0));
    EXPECT_EQ(stats.tick_ms, 0.125);

    for (int task = 0; task < 6; ++task) host.executor->step();
    host.tick();
    EXPECT_EQ(std::tie(stats.cells_wanted, stats.cells_in_flight, stats.cells_built), std::tuple(8, 2, 6));
    EXPECT_EQ(std::tie(stats.patches_shown, stats.patches, stats.handles), std::tuple(3, 3, 3));
    EXPECT_EQ(std::tie(stats.instances, stats.bytes, stats.builds), std::tuple(3 * 64, 3 * 1024, 6));

    host.remove_chunk(Host::chunk_at(0, 0));
    host.tick();
    EXPECT_EQ(std::tie(stats.patches_released, stats.cells_wanted, stats.bytes), std::tuple(3, 0, 0));
}

TEST(Statistics, AProfilersZonesNestAndNameThePhases) {
    struct Zones final : Profiler {
        void begin_zone(const char* name) noexcept override {
            names.emplace_back(name);
            ++depth;
        }
        void end_zone() noexcept override { EXPECT_GE(--depth, 0); }
        std::vector<std::string> names;
        int depth = 0;
    };
    const auto zones = std::make_shared<Zones>();
    Host host({.types = {meadow()}, .profiler = zones});
    host.add_chunks(1, 1);
    host.frames(2);
    host.sculpt(square({8, 8}, 1));
    host.frames(2);
    EXPECT_EQ(zones->depth, 0);
    EXPECT_THAT(zones->names, IsSupersetOf({"sward.tick", "sward.wanted", "sward.scatter", "sward.prepare",
                                            "sward.diff", "sward.refresh", "sward.accept", "sward.commit"}));
}

TEST(Settling, ShowsEverythingWantedAndLetsItsCallbackUseTheSystem) {
    Host host({.types = {meadow(), flowers()}, .settings = {.accept_budget_ms = 0, .show_delay_ticks = 9}});
    host.add_chunks(3, 3);
    std::uint64_t calls = 0;
    const auto after_tick = [&] {
        if (++calls == 3) host.sculpt(square({40, 40}, 20));
    };
    EXPECT_EQ(must(host.system->settle({.after_tick = after_tick})), SettleEnd::settled);
    EXPECT_EQ(calls, host.renderer->commits);
    EXPECT_EQ(host.grass().size(), 72U);
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Settling, TimesOutByTheHostsClockAndCanBeTakenUpAgain) {
    Host host({.types = {meadow()}});
    host.renderer->on_prepare = [&](const PatchInfo&, const Patch&) {
        host.clock->time += std::chrono::seconds(1);
        return Status{};
    };
    host.add_chunks(3, 3);
    EXPECT_EQ(must(host.system->settle({.timeout_seconds = 5})), SettleEnd::timed_out);
    EXPECT_EQ(host.renderer->shown.size(), 5U);
    EXPECT_EQ(must(host.system->settle({.timeout_seconds = infinity})), SettleEnd::settled);
}

TEST(Settling, AnExceptionFromItsCallbackBecomesAnError) {
    Host host({});
    EXPECT_REFUSED(host.system->settle({.after_tick = [] { throw std::runtime_error("cancelled"); }}), "cancelled");
    EXPECT_STREQ(name_of(host.settle()), "settled");
}

}  // namespace
}  // namespace sward::testing
