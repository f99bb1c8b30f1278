// Terrain level of detail when old and new grass don't both fit, or a cell can't be built.
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

const ChunkId parent_chunk{100};
constexpr Rect parent_rect{{0, 0}, {128, 128}};

/// The cut runs through cells, so that some old patches have several heirs.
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
    const Cell cursed{3, 1};
    host.renderer->on_prepare = [&](const PatchInfo& info, const Patch& patch) {
        return info.chunk == ChunkId{2} && patch.frame.cell == cursed ? Status(Error{"cursed"}) : Status{};
    };
    host.replace_chunks({parent_chunk}, child_chunks);
    host.frames(12);
    EXPECT_EQ(host.stats().instances, 64U * 64);
    for (const auto& [id, record] : host.renderer->shown) {
        EXPECT_EQ(record.spot.chunk == parent_chunk, record.spot.cell == cursed) << record.spot;
    }

    const Revision edit = host.sculpt(square({56, 24}, 20));
    host.frames(2);
    EXPECT_EQ(host.shown_revision(ChunkId{2}), edit) << "even under the brush";
    EXPECT_TRUE(host.grass().contains({parent_chunk, cursed, blades}));

    host.renderer->on_prepare = {};
    for (int frame = 0; frame < 4; ++frame) {
        host.sculpt(square({56, 24}, 20));
        host.frames(1);
    }
    EXPECT_FALSE(host.grass().contains({parent_chunk, cursed, blades})) << "though the brush never rests";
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
            return info.chunk == ChunkId{4} ? Status(Error{"cursed"}) : Status{};
        };
        host.replace_chunks({parent_chunk}, child_chunks);
        host.frames(200);
        const std::size_t prepared = host.renderer->prepared().size();
        host.frames(200);
        EXPECT_EQ(host.renderer->prepared().size(), prepared) << kib;
    }
}

TEST(Failure, ACellThatHasNeverBeenBuiltHoldsNoEditBack) {
    Host host({.types = {meadow()}});
    host.renderer->on_prepare = [](const PatchInfo&, const Patch& patch) {
        return patch.frame.cell == Cell{0, 0} ? Status(Error{"cursed"}) : Status{};
    };
    host.add_chunk(parent_chunk, parent_rect);
    EXPECT_EQ(host.settle(), SettleEnd::failed);
    const Revision edit = host.sculpt(square({16, 16}, 4));
    host.frames(2);
    EXPECT_EQ(host.shown_revision(parent_chunk), edit);
    EXPECT_EQ(host.renderer->last.shown.size(), 3U);
}

}  // namespace
}  // namespace sward::testing
