// Settings and types that change under built grass, the memory budget, and terrain level of detail.
#include <algorithm>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::size_t plants_of(const Host& host, VarietyId variety) {
    std::size_t count = 0;
    for (const auto& [id, record] : host.renderer->shown) count += record.spot.variety == variety ? record.count : 0;
    return count;
}

TEST(DensityScale, IsTheClampedProductOfTwoAndThinsOnlyTypesThatAllowIt) {
    GrassType fixed = flowers();
    fixed.density_scaling = false;
    Host host({.types = {meadow(), fixed}});
    host.add_chunks(4, 4);
    host.settle();
    ASSERT_EQ(plants_of(host, blades), 4096U);

    host.set("density_scale", "3");
    host.frames(3);
    EXPECT_EQ(host.stats().builds, 128U) << "it is still 1";

    host.set("host_density_scale", "0.1");
    host.settle();
    EXPECT_NEAR(static_cast<double>(plants_of(host, blades)), 0.3 * 4096, 100);
    EXPECT_EQ(host.grass(), host.fresh_grass());
    EXPECT_EQ(host.stats().builds, 128U + 64U);
}

TEST(Quality, PicksEachVarietysDensityAndCullDistances) {
    GrassType type = meadow();
    type.varieties[0].density = {0.05, 0.1, 0.2, 0.25};
    type.varieties[0].cull = {Cull{4, 8}, Cull{10, 20}, Cull{20, 40}, Cull{50, 100}};
    Host host({.types = {type}, .settings = {.cull_scale = 2, .host_cull_scale = 0.25}});
    host.add_chunks(4, 4);
    host.look_from({64, 0, 64});
    std::uint64_t fewer = 0;
    for (int quality = 0; quality < quality_levels; ++quality) {
        host.set("quality", std::to_string(quality));
        host.settle();
        const Cull cull = type.varieties[0].cull[quality];
        EXPECT_EQ(host.renderer->last.varieties->at(0).cull, (Cull{cull.start / 2, cull.end / 2}));
        EXPECT_EQ(host.grass(), host.fresh_grass());
        EXPECT_GT(host.stats().instances, std::exchange(fewer, host.stats().instances));
    }
}

TEST(Rebuild, SwapsEachPatchInOneCommitUnderStreamingsLimits) {
    Host host({.types = {meadow(), flowers()}, .settings = {.max_tasks = 2}});
    host.add_chunks(2, 2);
    host.settle();
    GrassType taller = meadow();
    taller.varieties[0].scale = {2, 3};
    must(host.system->set_types({flowers(), taller}));
    host.tick();
    EXPECT_EQ(host.cells(CellState::rebuilding).size(), 16U);
    EXPECT_EQ(host.executor->pending(), 2U);
    for (int cell = 0; cell < 16; ++cell) {
        host.executor->step();
        EXPECT_EQ(host.tick().shown.size(), 1U);
        EXPECT_EQ(host.renderer->shown.size(), 32U);
    }
    EXPECT_EQ(host.grass(), host.fresh_grass());
}

TEST(Rebuild, UsesTheSurfaceThatIsShownAndNotANewerOne) {
    Host host({.types = {meadow()}, .settings = {.during_stroke = false}});
    const Revision first = host.add_chunk(ChunkId{1}, {{0, 0}, {32, 32}});
    host.settle();
    must(host.system->begin_stroke());
    host.sculpt(square({16, 16}, 20));
    host.set("density_scale", "0.5");
    host.frames(2);
    ASSERT_EQ(host.renderer->last.shown.size(), 4U);
    for (const ShownPatch& patch : host.renderer->last.shown) EXPECT_EQ(patch.info.revision, first);
}

TEST(Rebuild, ReachesEveryCellWhileASliderMovesEveryTick) {
    Host host({.types = {meadow(500)}});
    host.add_chunks(3, 3);
    host.look_from({0, 2, 0});
    host.settle();
    const std::uint64_t start = host.stats().tick;
    for (int frame = 0; frame < 14; ++frame) {
        host.set("density_scale", std::to_string(0.9 - 0.01 * frame));
        host.tick();
        for (int task = 0; task < 3; ++task) host.executor->step();
        ASSERT_EQ(host.renderer->shown.size(), 36U);
    }
    for (const auto& [id, record] : host.renderer->shown) EXPECT_GT(record.shown_on, start) << record.spot;
}

TEST(Rebuild, AChangeInTheSetOfVarietiesReleasesEverythingFirst) {
    GrassType rare = flowers();
    rare.varieties[0].density[0] = 0;
    Host host({.types = {meadow(), rare}});
    host.add_chunks(1, 1);
    host.settle();
    for (const auto& [quality, before, after] : {std::tuple{"0", 8U, 4U}, {"1", 4U, 8U}}) {
        host.set("quality", quality);
        host.frames(1);
        EXPECT_EQ(host.renderer->last.released.size(), before);
        EXPECT_THAT(host.grass(), IsEmpty());
        EXPECT_EQ(host.tick().shown.size(), after);
    }
}

TEST(Rebuild, AChangeOfLookOrCullDistanceRebuildsNothing) {
    Host host({.types = {meadow(100)}});
    host.add_chunks(1, 1);
    host.look_from({0, 2, 0});
    host.settle();
    const auto varieties = host.renderer->last.varieties;
    host.set("max_tasks", "7");
    EXPECT_EQ(host.tick().varieties, varieties);

    GrassType restyled = meadow(200);
    restyled.varieties[0].look = LookHandle{9};
    restyled.varieties[0].padding = 3;
    must(host.system->set_types({restyled}));
    host.frames(3);
    EXPECT_EQ(host.renderer->last.varieties->at(0), (VarietyInfo{blades, LookHandle{9}, 3, {100, 200}}));
    EXPECT_EQ(host.stats().builds, 4U);
}

constexpr double budget_bytes = 32 * 1024;

/// 256 cells of 1 KiB, and room for an eighth of them.
struct CrowdedField : Host {
    explicit CrowdedField(int max_tasks = 4)
        : Host({.types = {meadow(1000)},
                .settings = {.max_tasks = max_tasks, .memory_budget_mb = budget_bytes / (1 << 20)}}) {
        add_chunks(8, 8);
        look_from({100, 2, 110});
    }

    void expect_the_nearest_have_grass() const {
        double farthest_shown = 0;
        for (const CellStatus& cell : cells(CellState::shown)) farthest_shown = std::max(farthest_shown, cell.distance);
        for (const CellStatus& cell : cells(CellState::over_budget)) EXPECT_GE(cell.distance, farthest_shown);
        EXPECT_GT(static_cast<double>(stats().bytes), budget_bytes * 0.8);
        EXPECT_LE(static_cast<double>(stats().bytes), budget_bytes);
    }
};

TEST(Budget, TheFarthestGrassGoesWithoutAndTheShortfallIsReported) {
    CrowdedField field;
    EXPECT_EQ(field.settle(), SettleEnd::over_budget);
    field.expect_the_nearest_have_grass();
    EXPECT_EQ(field.stats().cells_over_budget, 256 - field.renderer->shown.size());
    EXPECT_NEAR(field.stats().nearest_over_budget, 40, 8);
    ASSERT_EQ(field.log->lines.size(), 1U);
    EXPECT_THAT(field.log->lines[0], HasSubstr("grass.memory_budget_mb"));
    EXPECT_LT(field.stats().builds, 40U) << "what can't be kept is hardly built";
}

TEST(Budget, TheOutcomeIsTheSameWhateverCameBefore) {
    CrowdedField direct;
    direct.settle();

    CrowdedField from_afar(16);
    from_afar.renderer->provisional = true;
    from_afar.look_from({250, 2, 0});
    from_afar.frames(5);
    from_afar.look_from({100, 2, 110});
    from_afar.settle();
    EXPECT_EQ(from_afar.grass(), direct.grass());

    CrowdedField squeezed;
    const Settings tight = squeezed.system->settings();
    squeezed.set("memory_budget_mb", "0");
    EXPECT_EQ(squeezed.settle(), SettleEnd::settled);
    EXPECT_EQ(squeezed.renderer->shown.size(), 256U);
    must(squeezed.system->set_settings(tight));
    squeezed.tick();
    EXPECT_LE(static_cast<double>(squeezed.stats().bytes), budget_bytes) << "in the very tick";
    squeezed.settle();
    EXPECT_EQ(squeezed.grass(), direct.grass());
}

TEST(Budget, NothingThrashesUnderATremblingView) {
    CrowdedField field;
    field.settle();
    const std::uint64_t builds = field.stats().builds;
    for (int frame = 0; frame < 200; ++frame) {
        field.look_from({100.0 + frame % 2 * 3, 2, 110.0 - frame % 3});
        field.frames(1);
        ASSERT_TRUE(is_quiet(field.renderer->last));
    }
    EXPECT_EQ(field.stats().builds, builds);
}

TEST(Budget, HoldsThroughFlightEditsAndRebuilds) {
    CrowdedField field;
    for (int frame = 0; frame < 120; ++frame) {
        const Vec2d at{30 + frame * 1.5, 110};
        field.look_from({at.x, 2, at.z});
        if (frame % 40 < 20) field.sculpt(square(at, 12), 0.01);
        if (frame % 40 == 30) field.set("density_scale", std::to_string(1 - frame / 400.0));
        field.frames(1);
        ASSERT_LE(static_cast<double>(field.stats().bytes), budget_bytes) << frame;
    }
    field.look_from({100, 2, 110});
    EXPECT_EQ(field.settle(), SettleEnd::over_budget);
    field.expect_the_nearest_have_grass();
    const Grass fresh = field.fresh_grass();
    for (const auto& [spot, digest] : field.grass()) EXPECT_EQ(digest, fresh.at(spot));
}

TEST(Budget, CountsResultsThatWaitAndReplacements) {
    Host host({.types = {meadow()}, .settings = {.edit_budget_ms = 0, .show_delay_ticks = 4}});
    host.add_chunks(1, 1);
    host.frames(2);
    EXPECT_EQ(host.stats().patches, 0U);
    EXPECT_EQ(host.stats().bytes, 4096U);
    host.settle();
    host.sculpt(square({8, 8}, 1));
    host.frames(2);
    EXPECT_EQ(host.stats().bytes, 5120U);
    host.frames(2);
    EXPECT_EQ(host.stats().bytes, 4096U);
}

TEST(Budget, AVarietyWhoseOneCellCouldPassItGoesWithoutAlone) {
    GrassType dense = meadow();
    dense.varieties[0].density = 100.0;
    Host host({.types = {dense, flowers()}, .settings = {.memory_budget_mb = 0.1}});
    host.add_chunks(1, 1);
    EXPECT_EQ(host.settle(), SettleEnd::over_budget);
    EXPECT_EQ(plants_of(host, blades), 0U);
    EXPECT_EQ(plants_of(host, poppies), 64U);
}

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

}  // namespace
}  // namespace sward::testing
