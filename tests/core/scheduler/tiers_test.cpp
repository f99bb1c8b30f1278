// Far patches that hold only the plants that the renderer can draw, and views with a cone.
#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/scheduler/host/host.hpp"

namespace sward::testing {
namespace {

using ::testing::HasSubstr;

GrassType thick_meadow(double end_cull) {
    GrassType type = meadow(end_cull);
    type.varieties[0].density = 4.0;
    return type;
}

/// A strip 512 m long, with 1,024 plants to a cell and a renderer that draws half of them from 40 m.
struct Strip : Host {
    Strip() : Host({.types = {thick_meadow(600)}}) {
        renderer->thinning = {20, 1};
        add_chunk(ChunkId{1}, {{0, 0}, {512, 16}});
        look_from({0, 0, 8});
    }

    float limit_at(int column) const {
        for (const CellStatus& cell : cells()) {
            if (cell.cell.x == column) return cell.rank_limit;
        }
        return -1;
    }

    void expect_dense_enough() const {
        for (const CellStatus& cell : cells()) ASSERT_GE(cell.rank_limit, cell.rank_needed) << cell.cell.x;
    }
};

TEST(Tiers, AreOffUnlessTheRendererThinsAndTheSettingAllows) {
    Strip strip;
    strip.settle();
    EXPECT_LT(strip.stats().instances, 32U * 1024 / 3);
    EXPECT_EQ(strip.grass(), strip.fresh_grass());
    EXPECT_EQ(must(strip.system->plants_in(Circle{{0, 0}, 999})).size(), 32U * 1024) << "a query gets every plant";

    strip.set("tiers", "off");
    strip.settle();
    EXPECT_EQ(strip.stats().instances, 32U * 1024);

    strip.set("tiers", "on");
    strip.renderer->thinning = {};
    strip.settle();
    EXPECT_EQ(strip.stats().instances, 32U * 1024);
}

TEST(Tiers, TheDenserIsShownBeforeItIsNeededAndSwapsInOneCommit) {
    Strip strip;
    strip.settle();
    const std::uint64_t builds = strip.stats().builds;
    for (int frame = 0; frame < 700; ++frame) {
        strip.look_from({frame * 0.5, 0, 8});
        strip.frames(1);
        ASSERT_EQ(strip.renderer->shown.size(), 32U);
        strip.expect_dense_enough();
    }
    EXPECT_GT(strip.stats().builds, builds + 100);
    EXPECT_LT(strip.limit_at(0), 0.15F) << "what is left behind thins again";
}

TEST(Tiers, ASwayingViewRebuildsNothing) {
    Strip strip;
    const auto sway = [&] {
        for (int frame = 0; frame < 40; ++frame) {
            strip.look_from({100 + 1.5 * std::sin(frame * 0.5), 0, 8});
            strip.frames(1);
        }
    };
    sway();
    const std::uint64_t builds = strip.stats().builds;
    sway();
    EXPECT_EQ(strip.stats().builds, builds);
}

TEST(Tiers, AThinnerPatchThatIsReadyIsNotShownToAViewThatHasComeBack) {
    Strip strip;
    strip.settle();
    strip.look_from({512, 0, 8});
    strip.frames(1);
    strip.look_from({0, 0, 8});
    for (int frame = 0; frame < 3; ++frame) {
        strip.frames(1);
        strip.expect_dense_enough();
    }
}

TEST(Tiers, AViewpointMakesCellsDenserAndNoneWanted) {
    Strip strip;
    strip.add_chunk(ChunkId{2}, {{2000, 0}, {2016, 16}});
    strip.renderer->viewpoints = {{{500, 0, 8}}, {{2008, 0, 8}}};
    strip.settle();
    EXPECT_EQ(strip.limit_at(31), 1);
    EXPECT_LT(strip.limit_at(16), 0.2F);
    EXPECT_EQ(strip.stats().cells_wanted, 32U);

    strip.renderer->viewpoints = {{{256, 0, 8}, 8, {{-1, 0, 0}, 20}}};
    strip.settle();
    EXPECT_EQ(strip.limit_at(7), 1);
    EXPECT_LT(strip.limit_at(24), 0.1F) << "behind its cone";
}

TEST(Tiers, AChangeOfThinningRebuildsOnlyTheCellsWhoseTierItChanges) {
    Strip strip;
    strip.settle();
    const std::vector<CellStatus> before = strip.cells();
    const std::uint64_t builds = strip.stats().builds;
    strip.renderer->thinning.distance = 23;
    strip.settle();
    const auto changed = std::ranges::count_if(
        before, [&](const CellStatus& cell) { return strip.limit_at(cell.cell.x) != cell.rank_limit; });
    EXPECT_GT(changed, 3);
    EXPECT_LT(changed, 25);
    EXPECT_EQ(strip.stats().builds - builds, changed);
}

TEST(Tiers, AnEditOfAFarCellKeepsItsTickAndItsTier) {
    Strip strip;
    strip.settle();
    const float limit = strip.limit_at(25);
    const Revision revision = strip.sculpt(square({408, 8}, 2));
    strip.frames(2);
    EXPECT_EQ(strip.shown_revision(ChunkId{1}), revision);
    ASSERT_EQ(strip.renderer->last.shown.size(), 1U);
    EXPECT_EQ(strip.renderer->last.shown[0].rank_limit, limit);
    EXPECT_EQ(strip.grass(), strip.fresh_grass());
}

TEST(Tiers, UnpaintedGroundIsBuiltOnceWhateverItsTier) {
    Strip strip;
    strip.paint(square({0, 0}, 999), meadow_layer, 0);
    strip.settle();
    const std::uint64_t builds = strip.stats().builds;
    strip.look_from({400, 0, 8});
    strip.settle();
    EXPECT_EQ(strip.stats().builds, builds);
}

TEST(Tiers, WhatARendererGetsWrongIsReportedAndLeavesEveryPlant) {
    Strip strip;
    strip.renderer->thinning = {not_a_number, 1};
    strip.settle();
    EXPECT_EQ(strip.stats().instances, 32U * 1024);
    EXPECT_THAT(strip.log->lines.at(0), HasSubstr("the renderer's thinning"));

    strip.renderer->thinning = {20, 1};
    strip.renderer->viewpoints = {{{0, 0, 0}, 0}};
    strip.tick();
    EXPECT_THAT(strip.log->lines.back(), HasSubstr("detail_scale"));
}

TEST(Tiers, TheDistanceOfARendererThatDoesNotThinCostsNothingWhateverItIs) {
    Strip strip;
    strip.renderer->thinning = {not_a_number, 0};
    strip.settle();
    strip.tick();
    EXPECT_EQ(strip.stats().chunks_visited, 0U);
    EXPECT_EQ(strip.stats().failures, 0U);
}

TEST(Cone, AScopeStreamsFarOnlyWhereItPointsAndFollowsATurn) {
    Host host({.types = {meadow(60)}});
    host.spacing = 16;
    host.add_chunk(ChunkId{1}, square({0, 0}, 320));
    host.look_from({0, 2, 0});
    const auto point_scope = [&](const Vec3d& axis) {
        must(host.system->set_view({.id = ViewId{1}, .position = {0, 2, 0}, .distance_scale = 4, .cone = {axis, 35}}));
        host.frames(2);
    };
    const auto has_grass = [&](Cell cell) { return host.grass().contains({ChunkId{1}, cell, blades}); };
    point_scope({1, 0, 0});
    EXPECT_TRUE(has_grass({14, 0}));
    EXPECT_TRUE(has_grass({13, 4}));
    EXPECT_TRUE(has_grass({-3, 0})) << "the other view's";
    EXPECT_FALSE(has_grass({10, 10}));
    EXPECT_FALSE(has_grass({-8, 0}));

    const std::uint64_t builds = host.stats().builds;
    for (const double z : {0.02, -0.02, 0.01}) point_scope({1, 0, z});
    EXPECT_EQ(host.stats().builds, builds) << "a trembling hand";

    point_scope({0, 0, -3});
    EXPECT_TRUE(has_grass({0, -14}));
    EXPECT_FALSE(has_grass({14, 0}));
}

TEST(Cone, ABadOneIsRefusedByName) {
    Host host({});
    EXPECT_REFUSED(host.system->set_view({.cone = {{0, 0, 0}, 30}}), "cone.axis");
    EXPECT_REFUSED(host.system->set_view({.cone = {{1, infinity, 0}, 30}}), "cone.axis");
    for (const double angle : {0.0, 361.0, not_a_number}) {
        EXPECT_REFUSED(host.system->set_view({.cone = {.angle = angle}}), "cone.angle");
    }
    EXPECT_REFUSED(host.system->set_view({.detail_scale = -1}), "detail_scale");
}

}  // namespace
}  // namespace sward::testing
