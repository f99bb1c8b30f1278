// Terrain level of detail: chunks that replace others, with and without room for the grass of both.
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

const ChunkId whole_chunk{1};
const std::map<ChunkId, Rect> quarter_chunks{{ChunkId{1}, {{0, 0}, {24, 24}}},
                                             {ChunkId{2}, {{24, 0}, {48, 24}}},
                                             {ChunkId{3}, {{0, 24}, {24, 48}}},
                                             {ChunkId{4}, {{24, 24}, {48, 48}}}};

/// One task a tick, until a commit changes something. Returns the ticks that it took.
int ticks_until_swap(Host& host) {
    int ticks = 1;
    for (; ticks < 100 && is_quiet(host.tick()); ++ticks) host.executor->step();
    return ticks;
}

TEST(LevelOfDetail, ASplitAMergeAndAFinerSurfaceEachSwapInOneCommit) {
    Host host({.types = {meadow()}});
    host.land.raise(square({20, 20}, 3), 1);
    host.spacing = 4;
    host.add_chunk(whole_chunk, {{0, 0}, {48, 48}});
    host.settle();
    const std::uint64_t plants = host.stats().instances;

    const auto expect_swap = [&](std::size_t old_patches, std::size_t new_patches) {
        EXPECT_GT(ticks_until_swap(host), 9);
        EXPECT_EQ(host.renderer->last.released.size(), old_patches);
        EXPECT_EQ(host.renderer->last.shown.size(), new_patches);
        EXPECT_EQ(host.grass(), host.fresh_grass());
        EXPECT_EQ(host.stats().instances, plants);
    };
    host.replace_chunks({whole_chunk}, quarter_chunks);
    expect_swap(9, 16);
    host.replace_chunks({ChunkId{1}, ChunkId{2}, ChunkId{3}, ChunkId{4}}, {{whole_chunk, {{0, 0}, {48, 48}}}});
    expect_swap(16, 9);
    host.spacing = 1;
    host.replace_chunks({whole_chunk}, {{whole_chunk, {{0, 0}, {48, 48}}}});
    expect_swap(9, 9);
}

TEST(LevelOfDetail, BuildsAtStreamingsPriority) {
    Host host({.types = {meadow(500)}, .settings = {.max_tasks = 1}});
    host.add_chunk(whole_chunk, {{0, 0}, {48, 48}});
    host.look_from({200, 2, 16});
    host.settle();
    host.replace_chunks({whole_chunk}, quarter_chunks);
    host.add_chunks(1, 1, 6, 0);
    host.tick();
    EXPECT_EQ(host.executor->pending(), 1U);
    host.executor->step();
    EXPECT_EQ(host.renderer->prepared().back().chunk, Host::chunk_at(6, 0));
}

TEST(LevelOfDetail, TheOldGrassOutlastsASecondReplacementAndAnEdit) {
    Host host({.types = {meadow()}});
    host.add_chunk(whole_chunk, {{0, 0}, {48, 48}});
    host.settle();
    host.replace_chunks({whole_chunk}, quarter_chunks);
    host.frames(1);
    host.spacing = 0.5;
    host.replace_chunks({ChunkId{2}}, {{ChunkId{7}, quarter_chunks.at(ChunkId{2})}});
    host.sculpt(square({24, 24}, 5));
    for (int frame = 0; frame < 40; ++frame) {
        host.tick();
        host.executor->step();
        ASSERT_EQ(host.stats().instances, 9U * 64);
    }
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(LevelOfDetail, CellsBetweenTheBandsKeepTheirGrass) {
    Host host({.types = {meadow(100)}});
    host.add_chunk(whole_chunk, {{0, 0}, {16, 16}});
    host.look_from({-100, 0, 8});
    host.settle();
    host.look_from({-125, 0, 8});
    host.replace_chunks({whole_chunk}, {{ChunkId{2}, {{0, 0}, {16, 16}}}});
    host.settle();
    ASSERT_EQ(host.renderer->shown.size(), 1U);
    EXPECT_EQ(host.renderer->shown.begin()->second.spot.chunk, ChunkId{2});
}

const ChunkId parent_chunk{100};
constexpr Rect parent_rect{{0, 0}, {128, 128}};

/// The cut runs through cells, so that some old patches have several successors.
const std::map<ChunkId, Rect> child_chunks{{ChunkId{1}, {{0, 0}, {56, 56}}},
                                           {ChunkId{2}, {{56, 0}, {128, 56}}},
                                           {ChunkId{3}, {{0, 56}, {56, 128}}},
                                           {ChunkId{4}, {{56, 56}, {128, 128}}}};

TEST(Handover, GoesPieceByPieceWhenBothDontFitAndNoPlantIsEverMissing) {
    for (const bool provisional : {false, true}) {
        // 64 KiB of grass, which is two thirds of the budget.
        Host host({.types = {meadow(500)}, .settings = {.memory_budget_mb = 96.0 / 1024}});
        host.renderer->provisional = provisional;
        host.add_chunk(parent_chunk, parent_rect);
        host.look_from({10, 2, 10});
        ASSERT_EQ(host.settle(), SettleEnd::settled);
        const auto swap_and_count_commits = [&] {
            int commits = 0;
            for (int frame = 0; frame < 30; ++frame) {
                host.frames(1);
                commits += is_quiet(host.renderer->last) ? 0 : 1;
                EXPECT_EQ(host.stats().instances, 64U * 64) << frame;
                EXPECT_LE(host.stats().bytes, 96U * 1024);
            }
            EXPECT_EQ(host.grass(), host.fresh_grass());
            return commits;
        };
        host.replace_chunks({parent_chunk}, child_chunks);
        EXPECT_GT(swap_and_count_commits(), 1);
        host.replace_chunks({ChunkId{1}, ChunkId{2}, ChunkId{3}, ChunkId{4}}, {{parent_chunk, parent_rect}});
        EXPECT_GT(swap_and_count_commits(), 1);
    }
}

TEST(Handover, WaitsForSlowReportsRatherThanDenyAnyCell) {
    GrassType sparse = meadow(500);
    sparse.varieties[0].grid_density = 1;
    Host host({.types = {sparse}, .settings = {.memory_budget_mb = 88.0 / 1024}});
    host.renderer->provisional = true;
    host.renderer->report_delay = 12;
    host.add_chunk(parent_chunk, parent_rect);
    host.look_from({10, 2, 10});
    host.frames(400);
    ASSERT_EQ(host.renderer->shown.size(), 64U);
    const std::uint64_t plants = host.stats().instances;
    host.replace_chunks({parent_chunk}, {{ChunkId{1}, parent_rect}});
    for (int frame = 0; frame < 600; ++frame) {
        host.frames(1);
        ASSERT_EQ(host.stats().instances, plants) << frame;
    }
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Handover, OverTheBudgetTheNearGrassNeverGoes) {
    Host host({.types = {meadow(500)}, .settings = {.memory_budget_mb = 32.0 / 1024}});
    host.add_chunk(parent_chunk, parent_rect);
    host.look_from({56, 2, 56});
    ASSERT_EQ(host.settle(), SettleEnd::over_budget);
    host.replace_chunks({parent_chunk}, child_chunks);
    for (int frame = 0; frame < 60; ++frame) {
        host.frames(1);
        std::size_t near = 0;
        for (const auto& [id, record] : host.renderer->shown) {
            near += CellRange{{2, 2}, {5, 5}}.contains(record.spot.cell) ? record.count : 0;
        }
        ASSERT_EQ(near, 9U * 64) << frame;
    }
    for (const auto& [id, record] : host.renderer->shown) EXPECT_NE(record.spot.chunk, parent_chunk);
}

TEST(Handover, ACellThatKeepsFailingHoldsBackOnlyItsOwnGround) {
    Host host({.types = {meadow()}});
    host.add_chunk(parent_chunk, parent_rect);
    host.settle();
    const Cell failing{3, 1};
    host.renderer->on_prepare = [&](const PatchInfo& info, const Patch& patch) {
        return info.chunk == ChunkId{2} && patch.frame.cell == failing ? Status(Error{"failing"}) : Status{};
    };
    host.replace_chunks({parent_chunk}, child_chunks);
    host.frames(12);
    EXPECT_EQ(host.stats().instances, 64U * 64);
    for (const auto& [id, record] : host.renderer->shown) {
        EXPECT_EQ(record.spot.chunk == parent_chunk, record.spot.cell == failing) << record.spot;
    }

    const Revision edit = host.sculpt(square({56, 24}, 20));
    host.frames(2);
    EXPECT_EQ(host.shown_revision(ChunkId{2}), edit) << "even under the brush";
    EXPECT_TRUE(host.grass().contains({parent_chunk, failing, blades}));

    host.renderer->on_prepare = {};
    for (int frame = 0; frame < 4; ++frame) {
        host.sculpt(square({56, 24}, 20));
        host.frames(1);
    }
    EXPECT_FALSE(host.grass().contains({parent_chunk, failing, blades})) << "though the brush never rests";
    host.frames(2);
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Handover, AStuckPieceUnderATightBudgetMakesNothingThrash) {
    for (int kib = 10; kib < 24; ++kib) {
        Host host({.types = {meadow(500)}, .settings = {.memory_budget_mb = kib / 1024.0}});
        host.add_chunk(parent_chunk, parent_rect);
        host.look_from({56, 2, 56});
        host.settle();
        host.renderer->on_prepare = [](const PatchInfo& info, const Patch&) {
            return info.chunk == ChunkId{4} ? Status(Error{"failing"}) : Status{};
        };
        host.replace_chunks({parent_chunk}, child_chunks);
        host.frames(200);
        const std::size_t prepared = host.renderer->prepared().size();
        host.frames(200);
        EXPECT_EQ(host.renderer->prepared().size(), prepared) << kib;
    }
}

}  // namespace
}  // namespace sward::testing
