// Many cells, views, chunks and exclusions, and large surfaces. What that costs is in `sward bench scale`.
#include <algorithm>
#include <cmath>
#include <set>

#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"
#include "support/terrain.hpp"

namespace sward::testing {
namespace {

/// One coarse chunk, with a view in the middle.
struct Plain : Host {
    Plain(double cull, const Settings& settings) : Host({.types = {flowers(cull)}, .settings = settings}) {
        spacing = 500;
        add_chunk(ChunkId{1}, square({0, 0}, 4000));
        look_from({3, 2, 5});
    }
};

TEST(Finding, ManyCellsAreFoundNearestFirstOverSeveralTicks) {
    Plain plain(700, {});
    plain.clock->step = std::chrono::milliseconds(1);
    std::set<Cell> known;
    double farthest = 0;
    do {
        plain.tick();
        double now_farthest = farthest;
        for (const CellStatus& cell : plain.cells()) {
            if (!known.insert(cell.cell).second) continue;
            ASSERT_GT(cell.distance, farthest - 115) << "no page is found before a nearer one";
            now_farthest = std::max(now_farthest, cell.distance);
        }
        farthest = now_farthest;
    } while (plain.stats().finding_cells);
    EXPECT_GT(plain.stats().tick, 5U);

    Plain at_once(700, {});
    at_once.tick();
    EXPECT_FALSE(at_once.stats().finding_cells) << "its clock stands still";
    EXPECT_EQ(known.size(), at_once.stats().cells_wanted);
}

TEST(Finding, ManyViewsThatWalkLeapComeAndGoWantWhatEachWouldAlone) {
    Host host({.types = {flowers(30)}, .settings = {.guard_band = 1, .discard_band = 1}});
    host.spacing = 50;
    host.add_chunk(ChunkId{1}, {{0, 0}, {1000, 500}});
    host.add_chunk(ChunkId{2}, {{0, 500}, {1000, 1000}});
    std::map<ViewId, View> views;
    for (int frame = 0; frame < 40; ++frame) {
        for (int i = 0; i < 40; ++i) {
            const ViewId id{static_cast<std::uint64_t>(i)};
            const double luck = noise(frame, i, 1);
            if (views.contains(id) && luck < 0.02) {
                must(host.system->remove_view(id));
                views.erase(id);
                continue;
            }
            if (!views.contains(id) || luck < 0.04) {
                views[id] = {id, {noise(frame, i, 2) * 1000, 0, noise(frame, i, 3) * 1000}, i % 3 == 0 ? 2.0 : 1.0};
            }
            views[id].position.x += 7 * noise(i, 0, 4) - 3;
            must(host.system->set_view(views[id]));
        }
        host.tick();
        std::set<Cell> expected;
        for (const auto& [id, view] : views) {
            const Vec2d at{view.position.x, view.position.z};
            for_each_cell({}, square(at, 80), [&](Cell cell) {
                const Rect rect = cell_rect({}, cell);
                const double x =
                    at.x - std::clamp(at.x, rect.min.x, std::max(rect.min.x, std::min(rect.max.x, 1000.0)));
                const double z =
                    at.z - std::clamp(at.z, rect.min.z, std::max(rect.min.z, std::min(rect.max.z, 1000.0)));
                const bool on_ground = rect.overlaps({{0, 0}, {1000, 1000}});
                if (on_ground && std::hypot(x, z) <= 30 * view.distance_scale) expected.insert(cell);
            });
        }
        std::set<Cell> wanted;
        for (const CellStatus& cell : host.cells()) wanted.insert(cell.cell);
        ASSERT_EQ(wanted, expected) << frame;
    }
}

TEST(Streaming, ALongBacklogIsBuiltWhileAViewZoomsOnEveryTickAndFollowsALeap) {
    Plain plain(700, {});
    for (int frame = 0; frame < 20; ++frame) {
        must(plain.system->set_view({ViewId{1}, {90'000, 0, 0}, 1 + frame * 0.01}));
        plain.tick();
        for (int task = 0; task < 5; ++task) plain.executor->step();
    }
    EXPECT_EQ(plain.renderer->prepared().size(), 100U);

    plain.look_from({600, 2, 0}, ViewId{1});
    for (int frame = 0; frame < 6; ++frame) {
        plain.tick();
        for (int task = 0; task < 20; ++task) plain.executor->step();
    }
    EXPECT_TRUE(plain.grass().contains({ChunkId{1}, {37, 0}, poppies}));
}

TEST(Bookkeeping, StaysUnderTheBudgetWithNoViewAndNoCullLimit) {
    Plain plain(0, {.memory_budget_mb = 2});
    must(plain.system->remove_view({}));
    EXPECT_EQ(plain.settle(), SettleEnd::over_budget);
    EXPECT_GT(plain.stats().patches, 1000U);
    EXPECT_LE(plain.stats().bytes + plain.stats().bookkeeping_bytes, 2U << 20);
}

TEST(Refresh, FarMoreEditedChunksThanATickLooksAtAreAllShown) {
    Host host({.types = {flowers()}});
    host.spacing = 32;
    host.add_chunks(30, 30);
    host.settle();
    for (int frame = 0; frame < 3; ++frame) {
        host.sculpt(square({0, 0}, 2000));
        host.frames(1);
    }
    host.frames(20);
    EXPECT_EQ(host.stats().chunks_edited, 0U);
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Bookkeeping, IsInTheStatisticsAndTakesAtMost200BytesACell) {
    Plain plain(600, {});
    plain.tick();
    EXPECT_GT(plain.stats().bookkeeping_bytes, 100 * plain.stats().cells_wanted);
    EXPECT_LE(plain.stats().bookkeeping_bytes, 200 * plain.stats().cells_wanted) << "queued";
    plain.settle();
    EXPECT_LE(plain.stats().bookkeeping_bytes, 200 * plain.stats().cells_wanted) << "shown";
    const std::uint64_t before = plain.stats().bookkeeping_bytes;
    must(plain.system->remove_view({}));
    plain.frames(2);
    EXPECT_LT(plain.stats().bookkeeping_bytes, before / 5);
}

TEST(Bookkeeping, CountsAgainstTheBudgetAndFarMoreCellsThanFitCantCrowdOutTheGrass) {
    for (const double cull : {400.0, 3000.0}) {
        Plain plain(cull, {.memory_budget_mb = 1});
        EXPECT_EQ(plain.settle(), SettleEnd::over_budget);
        const Stats& stats = plain.stats();
        EXPECT_GT(stats.patches, 700U);
        EXPECT_GT(stats.nearest_over_budget, 200);
        for (int frame = 0; frame < 100; ++frame) {
            plain.look_from({3.0 + frame * 4, 2, 5});
            plain.frames(1);
            ASSERT_LE(stats.bytes + stats.bookkeeping_bytes, 1U << 20) << frame;
            ASSERT_TRUE(plain.grass().contains({ChunkId{1}, {frame / 4 + 5, 0}, poppies})) << frame;
        }
        plain.settle();
        const std::uint64_t builds = stats.builds;
        plain.frames(40);
        EXPECT_EQ(stats.builds, builds);

        if (cull > 400) must(plain.system->set_types({flowers(500)}));
        plain.set("memory_budget_mb", "64");
        EXPECT_EQ(plain.settle(), SettleEnd::settled);
    }
}

TEST(Refresh, ThirtyMovingExclusionsAreOnTimeByDefault) {
    Host host({.types = {meadow()}});
    host.spacing = 8;
    host.add_chunks(18, 15);
    host.settle();
    for (int frame = 0; frame < 20; ++frame) {
        for (int i = 0; i < 30; ++i) {
            const int row = i / 6;
            const Vec2d at{i % 6 * 96 + 22.0 + frame, row * 96 + 32.0};
            host.exclude(ExclusionId{static_cast<std::uint64_t>(i)}, Exclusion{Circle{at, 3}});
        }
        host.frames(1);
    }
    EXPECT_GT(host.stats().edits_on_time, 30U * 19);
    EXPECT_EQ(host.stats().edits_late, 0U);
}

TEST(Refresh, ABrushOverSixteenChunksIsShownInOneCommitByDefault) {
    Host host({.types = {meadow()}});
    host.add_chunks(4, 4);
    host.settle();
    host.sculpt(square({64, 64}, 60));
    host.frames(2);
    EXPECT_EQ(host.renderer->last.shown.size(), 64U);
    EXPECT_EQ(host.stats().edits_late, 0U);
}

TEST(Diff, TwoNamedEditsOfAHostsOwnSurfaceLeaveTheGroundBetweenThemAlone) {
    Host host({.types = {meadow()}});
    host.wrap = [](auto inner) { return std::make_shared<OpaqueSurface>(std::move(inner)); };
    host.add_chunk(ChunkId{1}, {{0, 0}, {128, 128}});
    host.settle();
    host.sculpt(square({8, 8}, 1));
    host.sculpt(square({120, 120}, 1));
    host.frames(2);
    EXPECT_EQ(host.renderer->last.shown.size(), 2U);

    for (int i = 0; i < 60; ++i) host.sculpt(square({128 * noise(i, 0, 8), 128 * noise(i, 1, 8)}, 1));
    host.frames(2);
    EXPECT_EQ(host.grass(), host.fresh_grass()) << "more than are kept apart";
}

TEST(Diff, OfALargeChunkIsSharedOutAndItsOldArraysAreFreedByAWorker) {
    Host host({.types = {flowers()}, .settings = {.edit_budget_ms = 0}});
    host.name_rectangles = false;
    host.add_chunk(ChunkId{1}, {{0, 0}, {512, 512}});
    host.settle();
    const std::weak_ptr old = host.surfaces.at(ChunkId{1});
    host.sculpt(square({500, 300}, 1));
    host.tick();
    EXPECT_EQ(host.executor->pending(), 4U);
    host.executor->step();
    EXPECT_TRUE(is_quiet(host.tick()));
    EXPECT_EQ(host.stats().diffs, 0U) << "one step doesn't finish it";

    host.executor->drain();
    EXPECT_EQ(host.tick().shown.size(), 1U);
    EXPECT_EQ(host.stats().diffs, 1U);
    EXPECT_FALSE(old.expired());
    host.executor->drain();
    EXPECT_TRUE(old.expired());
}

TEST(Surfaces, WithNoWorkerALargeOneIsFreedByTheNextChangeOfGroundOrInTime) {
    System system = must(System::create({}));
    const auto replace = [&system](bool first) {
        const auto surface = Land().surface({{0, 0}, {512, 512}});
        must(first ? system.add_chunk({}, surface) : system.set_surface({}, surface));
        for (int tick = 0; tick < 3; ++tick) must(system.tick());
        return std::weak_ptr(surface);
    };
    const auto first = replace(true);
    const auto second = replace(false);
    EXPECT_FALSE(first.expired());
    replace(false);
    EXPECT_TRUE(first.expired());
    for (int tick = 0; tick < 260; ++tick) must(system.tick());
    EXPECT_TRUE(second.expired());
}

}  // namespace
}  // namespace sward::testing
