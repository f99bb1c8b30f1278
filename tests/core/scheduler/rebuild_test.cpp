// Settings and types that change under built grass.
#include <tuple>
#include <utility>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

using ::testing::IsEmpty;

TEST(DensityScale, IsTheClampedProductOfTwoAndThinsOnlyTypesThatAllowIt) {
    GrassType fixed = flowers();
    fixed.density_scaling = false;
    Host host({.types = {meadow(), fixed}});
    host.add_chunks(4, 4);
    host.settle();
    ASSERT_EQ(host.plants_of(blades), 4096U);

    host.set("density_scale", "3");
    host.frames(3);
    EXPECT_EQ(host.stats().builds, 128U) << "it is still 1";

    host.set("host_density_scale", "0.1");
    host.settle();
    EXPECT_NEAR(static_cast<double>(host.plants_of(blades)), 0.3 * 4096, 100);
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

}  // namespace
}  // namespace sward::testing
