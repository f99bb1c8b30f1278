#include <algorithm>
#include <chrono>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// The distance of each spot's cell, in the order given.
std::vector<double> distances_of(const Host& host, const std::vector<Spot>& spots) {
    std::map<Spot, double> distances;
    for (const CellStatus& cell : host.cells()) distances[{cell.chunk, cell.cell, cell.variety}] = cell.distance;
    std::vector<double> result;
    for (const Spot& spot : spots) {
        if (distances.contains(spot)) result.push_back(distances[spot]);
    }
    return result;
}

TEST(Surfaces, AreHeldWithoutACopyForAsLongAsTheyAreNeeded) {
    Host host({.types = {meadow()}});
    host.add_chunks(1, 1);
    host.settle();
    const ChunkId id = Host::chunk_at(0, 0);
    const std::weak_ptr first = host.surfaces.at(id);
    EXPECT_EQ(must(host.system->chunk_status(id)).shown_surface, first.lock());

    host.sculpt(square({8, 8}, 1));
    const std::weak_ptr second = host.surfaces.at(id);
    host.surfaces.clear();
    host.frames(2);
    EXPECT_TRUE(first.expired());
    EXPECT_FALSE(second.expired());

    must(host.system->remove_chunk(id));
    EXPECT_TRUE(second.expired());
}

TEST(Wanted, StartsAtTheGuardBandAndEndsBeyondTheDiscardBand) {
    Host host({.types = {meadow(100)}, .settings = {.guard_band = 1.25, .discard_band = 1.5}});
    host.add_chunk(ChunkId{1}, {{0, 0}, {16, 16}});
    const auto wanted_from = [&](double distance) {
        host.look_from({-distance, 0, 8});
        host.frames(3);
        return host.renderer->shown.size();
    };
    EXPECT_EQ(wanted_from(125.01), 0U);
    EXPECT_EQ(wanted_from(125), 1U);
    EXPECT_EQ(wanted_from(150), 1U);
    EXPECT_EQ(host.stats().builds, 1U);

    host.look_from({-150.01, 0, 8});
    EXPECT_EQ(host.tick().released.size(), 1U) << "in the very tick";
    EXPECT_EQ(wanted_from(126), 0U);
}

TEST(Wanted, IsMeasuredToTheCellsBoxAndScaledByTheViewAndBothCullScales) {
    Host host({.types = {meadow(10)}, .settings = {.guard_band = 1, .discard_band = 1}});
    host.land.raise({{0, 0}, {1, 1}}, 100);
    host.add_chunk(ChunkId{1}, {{0, 0}, {16, 16}});
    const auto wanted_at = [&](double height, double distance_scale = 1) {
        must(host.system->set_view({.position = {8, height, 8}, .distance_scale = distance_scale}));
        host.tick();
        return host.stats().cells_wanted == 1;
    };
    EXPECT_TRUE(wanted_at(110));
    EXPECT_FALSE(wanted_at(111));
    EXPECT_FALSE(wanted_at(-11));
    EXPECT_TRUE(wanted_at(120, 2));
    EXPECT_FALSE(wanted_at(121, 2));
    host.set("cull_scale", "2");
    host.set("host_cull_scale", "3");
    EXPECT_TRUE(wanted_at(160));
    EXPECT_FALSE(wanted_at(161));
}

TEST(Wanted, HasNoLimitForAnEndCullOfZero) {
    Host host({.types = {meadow(0), flowers(50)}, .settings = {.cull_scale = 0}});
    host.add_chunks(2, 1, 20'000, 0);
    host.frames(2);
    EXPECT_EQ(host.renderer->shown.size(), 8U) << "with no view at all";

    host.remove_chunk(Host::chunk_at(20'000, 0));
    EXPECT_EQ(host.tick().released.size(), 4U);
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Wanted, CoversOnlyTheCellsInRangeOfAChunkKilometresWide) {
    Host host({.types = {meadow(20)}});
    host.spacing = 1000;
    host.add_chunk(ChunkId{1}, square({0, 0}, 100'000));
    host.look_from({70'008, 0, -49'992});
    EXPECT_EQ(host.settle(), SettleEnd::settled);
    EXPECT_EQ(host.renderer->shown.size(), 9U);
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Wanted, TwoViewsFarApartBothHaveGrassAndRemovingOneFreesOnlyItsCells) {
    Host host({.types = {meadow(30)}});
    host.add_chunks(1, 1);
    host.add_chunks(1, 1, 500, 0);
    host.look_from({16, 2, 16}, ViewId{1});
    host.look_from({16'016, 2, 16}, ViewId{2});
    host.frames(2);
    EXPECT_EQ(host.renderer->shown.size(), 8U);

    must(host.system->remove_view(ViewId{2}));
    EXPECT_EQ(host.tick().released.size(), 4U);
    EXPECT_THAT(host.renderer->last.shown, IsEmpty());
    for (const auto& [id, record] : host.renderer->shown) EXPECT_EQ(record.spot.chunk, Host::chunk_at(0, 0));
}

TEST(Streaming, ACellThatLeavesAndReturnsGetsTheSameInstances) {
    Host host({.types = {meadow(30), flowers(30)}});
    host.add_chunks(2, 2);
    host.look_from({32, 2, 32});
    host.settle();
    const Grass before = host.grass();
    host.look_from({900, 2, 32});
    host.frames(1);
    EXPECT_THAT(host.grass(), IsEmpty());
    host.look_from({32, 2, 32});
    host.frames(2);
    EXPECT_EQ(host.grass(), before);
    EXPECT_EQ(before.size(), 32U);
}

TEST(Streaming, UnpaintedGroundIsBuiltOnceAndNeverDrawn) {
    Host host({.types = {meadow(1000)}});
    host.land.paint(square({0, 0}, 1000), meadow_layer, 0);
    host.add_chunks(3, 3);
    host.look_from({0, 2, 0});
    host.frames(100);
    EXPECT_EQ(host.cells(CellState::empty).size(), 36U);
    EXPECT_EQ(host.stats().cells_built, 36U);
    EXPECT_EQ(host.stats().builds, 36U);
    EXPECT_THAT(host.renderer->prepared(), IsEmpty());
}

TEST(Streaming, AStillViewWithLongCullDistancesCausesNoWork) {
    Host host({.types = {meadow(1000), flowers(1000)}});
    host.add_chunks(4, 4);
    host.look_from({0, 2, 0});
    host.settle();
    for (int i = 0; i < 200; ++i) {
        ASSERT_TRUE(is_quiet(host.tick()));
        ASSERT_EQ(host.executor->pending(), 0U);
    }
    EXPECT_EQ(host.stats().builds, 128U);
}

TEST(Streaming, GrassOnANewChunkWaitsForTheHostsTerrain) {
    for (const int delay : {0, 1, 2, 5}) {
        Host host({.types = {meadow()},
                   .settings = {.show_delay_ticks = delay},
                   .executor = std::make_shared<InlineExecutor>()});
        host.frames(3);
        host.add_chunks(1, 1);
        // A tick starts its builds after its commit, so the second is the first that can show them.
        host.frames(std::max(delay, 2) - 1);
        EXPECT_THAT(host.grass(), IsEmpty()) << delay;
        EXPECT_EQ(host.tick().shown.size(), 4U) << delay;
    }
}

TEST(Streaming, WorkForACellThatIsNoLongerWantedIsThrownAway) {
    Host host({.types = {meadow(30)}});
    host.add_chunks(1, 1);
    host.look_from({16, 2, 16});
    host.tick();
    host.executor->step();
    host.look_from({500, 2, 16});
    const Changes& changes = host.tick();
    EXPECT_THAT(changes.shown, IsEmpty());
    ASSERT_EQ(changes.released.size(), 1U);
    EXPECT_FALSE(changes.released[0].was_shown);

    host.frames(3);
    EXPECT_EQ(host.stats().builds, 1U) << "the three that hadn't started never do";
    EXPECT_EQ(host.stats().bytes, 0U);
}

TEST(Streaming, BuildsTheNearestCellsFirstAndFollowsTheView) {
    Host host({.types = {meadow(500), flowers(500)}});
    host.add_chunks(4, 4);
    host.look_from({3, 2, 5});
    host.tick();
    for (int i = 0; i < 20; ++i) host.executor->step();
    EXPECT_TRUE(std::ranges::is_sorted(distances_of(host, host.renderer->prepared())));

    host.look_from({120, 2, 117});
    host.frames(1);
    std::vector<Spot> rest = host.renderer->prepared();
    ASSERT_EQ(rest.size(), 128U) << "a finished task starts the next without a tick";
    rest.erase(rest.begin(), rest.begin() + 20);
    EXPECT_TRUE(std::ranges::is_sorted(distances_of(host, rest)));
}

TEST(Streaming, KeepsMaxTasksWithTheExecutor) {
    Host host({.types = {meadow()}, .settings = {.max_tasks = 3}});
    host.add_chunks(3, 3);
    for (int i = 0; i < 10; ++i) {
        host.tick();
        EXPECT_EQ(host.executor->pending(), 3U);
        host.executor->step();
    }
    host.set("max_tasks", "1");
    host.tick();
    for (int i = 0; i < 3; ++i) host.executor->step();
    EXPECT_EQ(host.executor->pending(), 1U);
}

TEST(Streaming, ATickShowsTheLongestWaitingResultEvenWithNoBudget) {
    Host host({.types = {meadow()}, .settings = {.accept_budget_ms = 0}});
    host.add_chunks(2, 1);
    host.frames(1);
    for (const Spot& spot : host.renderer->prepared()) EXPECT_THAT(spots_shown(host.tick()), ElementsAre(spot));
    EXPECT_EQ(host.renderer->shown.size(), 8U);
}

TEST(Streaming, ATickShowsMoreWhileTheAcceptBudgetLasts) {
    Host host({.types = {meadow()}});
    host.add_chunks(3, 3);
    host.frames(1);
    host.clock->step = std::chrono::microseconds(250);
    EXPECT_EQ(host.tick().shown.size(), 4U);
    host.set("accept_budget_ms", "inf");
    EXPECT_EQ(host.tick().shown.size(), 32U);
}

TEST(Streaming, TheAcceptBudgetCountsWhatTheRenderersCommitCosts) {
    Host host({.types = {meadow()}});
    host.renderer->on_commit = [&](const Changes& changes) {
        host.clock->time += std::chrono::microseconds(250) * static_cast<int>(changes.shown.size());
    };
    for (int row = 0; row < 3; ++row) {
        host.add_chunks(4, 1, 0, row);
        host.frames(2);
    }
    EXPECT_EQ(host.renderer->last.shown.size(), 4U);
}

TEST(Streaming, TheAcceptBudgetCountsWhatAPatchWillCostToUpload) {
    Host host({.types = {meadow()}});
    host.renderer->upload_ms = 0.25;
    host.add_chunks(3, 3);
    host.frames(1);
    EXPECT_EQ(host.tick().shown.size(), 4U);
    EXPECT_EQ(host.tick().shown.size(), 4U);
    host.settle();
    EXPECT_LT(host.stats().tick, 8U) << "settling is exempt";
}

TEST(Streaming, AResultFromAnOlderRevisionIsShownOnlyIfItsCellIsClean) {
    Host host({.types = {meadow()}, .settings = {.accept_budget_ms = 0}});
    const Revision first = host.add_chunk(ChunkId{1}, {{0, 0}, {64, 16}});
    host.frames(1);
    const Revision second = host.sculpt(square({56, 8}, 2));
    host.frames(5);
    EXPECT_EQ(host.grass(), host.fresh_grass());
    for (const auto& [id, record] : host.renderer->shown) {
        EXPECT_EQ(record.revision, record.spot.cell.x == 3 ? second : first);
    }
    EXPECT_EQ(host.stats().builds, 5U);
}

TEST(Streaming, ACellThatComesIntoRangeUnderARunningRefreshIsNeverShownOnTheOldGround) {
    Host host({.types = {meadow(10)}, .settings = {.show_delay_ticks = 6}});
    host.add_chunk(ChunkId{1}, {{0, 0}, {64, 16}});
    host.look_from({0, 2, 8});
    host.settle();
    const Revision edited = host.sculpt(square({0, 0}, 99));
    host.frames(1);
    host.look_from({64, 2, 8}, ViewId{1});
    host.renderer->on_commit = [edited](const Changes& changes) {
        for (const ShownPatch& patch : changes.shown) EXPECT_EQ(patch.info.revision, edited);
    };
    host.frames(7);
    EXPECT_EQ(host.renderer->shown.size(), 2U);
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Streaming, IsNotStarvedByAnEditOfEveryCellInEveryTick) {
    Host host({.types = {meadow(40)}});
    host.add_chunk(ChunkId{1}, {{0, 0}, {256, 32}});
    for (int frame = 0; frame < 25; ++frame) {
        host.look_from({std::min(frame, 20) * 10.0, 2, 16});
        host.sculpt(square({0, 0}, 300));
        host.frames(1);
    }
    EXPECT_GT(host.stats().cells_wanted, 10U);
    EXPECT_EQ(host.renderer->shown.size(), host.stats().cells_wanted);
}

TEST(Streaming, ATeleportDuringConstantEditingIsFilledNearestFirstWithinSixTicks) {
    Host host({.types = {meadow(60)}});
    host.add_chunks(5, 5);
    host.add_chunks(5, 5, 156, 0);
    host.look_from({80, 2, 80});
    host.settle();
    const std::size_t earlier = host.renderer->prepared().size();

    const Vec2d there{5070, 81};
    host.look_from({there.x, 2, there.z});
    for (int frame = 0; frame < 6; ++frame) {
        host.sculpt(square({80, 80}, 2));
        host.sculpt(square(there, 2));
        host.tick();
        for (int task = 0; task < 24; ++task) host.executor->step();
    }
    EXPECT_GT(host.stats().cells_wanted, 60U);
    EXPECT_EQ(host.stats().cells_built, host.stats().cells_wanted);
    EXPECT_EQ(host.stats().edits_late, 0U);

    std::vector<Spot> streamed = host.renderer->prepared();
    streamed.erase(streamed.begin(), streamed.begin() + static_cast<std::ptrdiff_t>(earlier));
    std::vector<double> distances = distances_of(host, streamed);
    std::erase_if(distances, [](double distance) { return distance < 4; });  // under the brush
    EXPECT_TRUE(std::ranges::is_sorted(distances));
}

TEST(Streaming, TheTickBuildsWhenThereIsNoExecutor) {
    const auto renderer = std::make_shared<RecordingRenderer>();
    const auto clock = std::make_shared<FakeClock>();
    clock->step = std::chrono::microseconds(250);
    System system = must(System::create({.types = {meadow()}, .renderer = renderer, .clock = clock}));
    must(system.add_chunk(ChunkId{1}, Land().surface({{0, 0}, {64, 64}})));
    must(system.tick());
    EXPECT_EQ(renderer->prepared().size(), 4U) << "for as long as the accept budget lasts";
    for (int i = 0; i < 10; ++i) must(system.tick());
    EXPECT_EQ(renderer->shown.size(), 16U);
}

TEST(Gate, PassesOverChunksAndVarietiesThatAreOutOfRange) {
    Host host({.types = {meadow(40), flowers(5)}});
    host.add_chunks(20, 1);
    host.look_from({16, 2, 16});
    host.frames(1);
    EXPECT_EQ(host.stats().chunks_visited, 2U);
    EXPECT_EQ(host.stats().varieties_walked, 3U);
    host.look_from({16.1, 2, 16});
    host.frames(1);
    EXPECT_EQ(host.stats().varieties_walked, 0U) << "so small a step can take no cell across a band";

    host.set("gate", "off");
    EXPECT_TRUE(is_quiet(host.tick()));
    EXPECT_EQ(host.stats().chunks_visited, 20U);
    EXPECT_EQ(host.stats().varieties_walked, 40U);

    host.set("gate", "on");
    host.look_from({-500, 2, 16});
    host.frames(2);
    EXPECT_EQ(host.stats().chunks_visited, 0U);
}

TEST(Gate, ChangesNothingThatTheRendererReceives) {
    const auto lists_of = [](bool gate) {
        Host host({.types = {meadow(40), flowers(15)}, .settings = {.gate = gate}});
        host.add_chunks(8, 3);
        std::vector<std::vector<PatchId>> lists;
        for (int frame = 0; frame < 60; ++frame) {
            host.look_from({frame * 6.0 - 50, 2, 40});
            if (frame % 4 == 0) host.sculpt(square({frame * 6.0 - 40, 32}, 3));
            host.frames(1);
            lists.emplace_back();
            for (const ShownPatch& patch : host.renderer->last.shown) lists.back().push_back(patch.info.id);
            lists.emplace_back();
            for (const ReleasedPatch& patch : host.renderer->last.released) lists.back().push_back(patch.id);
        }
        return std::pair(lists, host.renderer->prepared());
    };
    const auto gated = lists_of(true);
    EXPECT_GT(gated.second.size(), 100U);
    EXPECT_EQ(gated, lists_of(false));
}

}  // namespace
}  // namespace sward::testing
