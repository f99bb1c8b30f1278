// Which cells an edit dirties.
#include "ground/diff.hpp"

#include <gtest/gtest.h>

#include "support/painted_ground.hpp"
#include "support/random_ground.hpp"
#include "sward/patch.hpp"

namespace sward::testing {
namespace {

std::vector<Cell> dirty_cells(const Surface& before, const Surface& after, const GrassType& type = painted,
                              const std::vector<Rect>& changed = {}) {
    const detail::SurfaceDiff difference({}, before, after, after.bounds(), changed);
    std::vector<Cell> cells;
    for_each_cell({}, after.bounds(), [&](Cell cell) {
        if (difference.at(cell).dirties(placement_of({}, type))) cells.push_back(cell);
    });
    return cells;
}

using Cells = std::vector<Cell>;

TEST(Diff, APostDirtiesTheCellsOfItsQuadsAlone) {
    const auto before = rough().whole();
    EXPECT_EQ(dirty_cells(*before, *rough().whole()), Cells{});
    EXPECT_EQ(dirty_cells(*before, *with_post(rough(), 15, 17, 3).whole()), (Cells{{0, 1}}));
    EXPECT_EQ(dirty_cells(*before, *with_post(rough(), 16, 32, NAN).whole()), (Cells{{0, 1}, {1, 1}, {0, 2}, {1, 2}}));
    Terrain holed = rough();
    holed.hole = [](int i, int j) { return i == 16 && j == 15; };
    EXPECT_EQ(dirty_cells(*before, *holed.whole()), (Cells{{1, 0}}));
}

TEST(Diff, PaintDirtiesOnlyTheTypesThatReadItsLayer) {
    Terrain repainted = rough();
    repainted.paints[1].weight = [](int i, int j) { return i == 40 && j == 3 ? 0 : 100; };
    const auto before = rough().whole();
    EXPECT_EQ(dirty_cells(*before, *repainted.whole()), Cells{});
    EXPECT_EQ(dirty_cells(*before, *repainted.whole(), {.layer = other_paint}), (Cells{{2, 0}}));
    EXPECT_EQ(dirty_cells(*before, *repainted.whole(), {.layer = paint, .suppressed_by = {other_paint}}),
              (Cells{{2, 0}}));
    repainted.paints.pop_back();
    EXPECT_EQ(dirty_cells(*before, *repainted.whole(), {.layer = other_paint}).size(), 9U);
}

TEST(Diff, PaintDirtiesATypeThatAlsoGrowsOnItsLayer) {
    Terrain repainted = rough();
    repainted.paints[1].weight = [](int i, int j) { return i == 40 && j == 3 ? 0 : 100; };
    EXPECT_EQ(dirty_cells(*rough().whole(), *repainted.whole(),
                          {.layer = paint, .also_on = {{other_paint, ValueBand{100, 100}}}}),
              (Cells{{2, 0}}));
}

TEST(Diff, TheLastTexelOfACoarseLayerThatIsDroppedIsFeltAsFarAsItReached) {
    const std::vector<float> level(std::size_t{49} * 49);
    const std::vector<std::uint8_t> texels{0, 0, 0, 0, 255, 0, 0, 0, 0};
    HeightfieldDesc desc{.posts = {49, 49}, .heights = Samples<float>{level}};
    const auto after = value_of(Heightfield::create(desc));
    desc.layers = {{paint, {3, 3}, {texels}}};
    const auto before = value_of(Heightfield::create(desc));
    EXPECT_EQ(dirty_cells(*before, *after, painted, {{{24, 24}, {24, 24}}}).size(), 9U);
}

TEST(Diff, AnArrayThatRunsBackwardsIsComparedWhereItsPostsLie) {
    constexpr std::uint32_t side = 49;
    const std::vector<float> level(std::size_t{side} * side);
    std::vector<float> raised = level;
    raised[2 * side + 3] = 1;
    const auto field = [](const std::vector<float>& heights, bool reverse_x, bool reverse_z) {
        const Samples<float> samples{.values = heights, .reverse_x = reverse_x, .reverse_z = reverse_z};
        return value_of(Heightfield::create({.posts = {side, side}, .heights = samples}));
    };
    EXPECT_EQ(dirty_cells(*field(level, false, true), *field(raised, false, true)), (Cells{{0, 2}}));
    EXPECT_EQ(dirty_cells(*field(level, true, false), *field(raised, true, false)), (Cells{{2, 0}}));
    // One array, read two ways.
    EXPECT_EQ(dirty_cells(*field(raised, false, false), *field(raised, true, true)), (Cells{{0, 0}, {2, 2}}));
}

TEST(Diff, OfTwoMeshesItTrustsTheHostsRectangleOrDirtiesEverything) {
    const auto sheet = [](double bump) {
        TestMesh mesh;
        mesh.add_sheet(12, 12, [&](int i, int j) { mesh.add({i * 4.0, i == 6 && j == 2 ? bump : 0, j * 4.0}); });
        return value_of(MeshSurface::create(mesh.describe()));
    };
    EXPECT_EQ(dirty_cells(*sheet(0), *sheet(1), painted, {Rect{{20, 4}, {28, 12}}}), (Cells{{1, 0}}));
    EXPECT_EQ(dirty_cells(*sheet(0), *sheet(1)).size(), 9U);
}

TEST(Diff, WithoutPostsItTrustsTheHostsRectangleOrDirtiesEverything) {
    const PointSurface before(rough());
    const PointSurface after(rough());
    EXPECT_EQ(dirty_cells(before, after, painted, {Rect{{20, 3}, {33, 4}}}), (Cells{{1, 0}, {2, 0}}));
    EXPECT_EQ(dirty_cells(before, after).size(), 9U);
}

TEST(Diff, ACellThatItCallsCleanGrowsTheSameBytes) {
    const Placement placement = placement_of({.density = 30.0}, painted, {.cell_size = 3.1, .origin = {0.4, -0.2}});
    int clean = 0;
    int changed = 0;
    for (int seed = 0; seed < 60; ++seed) {
        const auto pick = [seed](int stream, int count) { return static_cast<int>(noise(seed, stream, 9) * count); };
        Terrain before = rough();
        before.spacing = {0.7, 1.3};
        before.quads = {14, 10};
        before.paints[0].texels_per_quad = 2;
        before.paints[0].alignment = seed % 4 < 2 ? LayerAlignment::posts : LayerAlignment::texel_centres;
        Terrain after = before;
        Vec2d at{pick(0, 15) * 0.7, pick(1, 11) * 1.3};
        if (seed % 2 == 0) {
            after = with_post(before, pick(0, 15), pick(1, 11), 2);
        } else {
            const double half = seed % 4 < 2 ? 0 : 0.5;
            at = {(pick(0, 28) + half) * 0.35, (pick(1, 20) + half) * 0.65};
            after.paints[0].weight = [&](int i, int j) {
                return (before.paints[0].weight(i, j) + (i == pick(0, 28) && j == pick(1, 20) ? 128 : 0)) % 256;
            };
        }
        const auto a = before.whole();
        const auto b = after.whole();
        const detail::SurfaceDiff searched(placement.grid, *a, *b, b->bounds(), {});
        const Rect post{at, at};
        const detail::SurfaceDiff named(placement.grid, *a, *b, b->bounds(), {&post, 1});
        for_each_cell(placement.grid, a->bounds(), [&](Cell cell) {
            const Patch old_patch = build_patch(placement, *a, cell);
            const Patch new_patch = build_patch(placement, *b, cell);
            const bool same = old_patch.instances == new_patch.instances && old_patch.frame == new_patch.frame;
            EXPECT_TRUE(same || (searched.at(cell).dirties(placement) && named.at(cell).dirties(placement))) << seed;
            clean += searched.at(cell).dirties(placement) ? 0 : 1;
            changed += same ? 0 : 1;
        });
    }
    EXPECT_GT(clean, 900);
    EXPECT_GT(changed, 60);
}

}  // namespace
}  // namespace sward::testing
