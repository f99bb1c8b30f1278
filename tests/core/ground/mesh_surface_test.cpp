#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/must.hpp"
#include "support/random_ground.hpp"
#include "sward/canopy.hpp"
#include "sward/patch.hpp"
#include "sward/system.hpp"

namespace sward::testing {
namespace {

/// A level square from the origin, or one that rises along x.
void add_square(TestMesh& mesh, double side, double height, double rise = 0) {
    mesh.add_sheet(1, 1, [&](int i, int j) { mesh.add({i * side, height + rise * i * side, j * side}); });
}

std::shared_ptr<const MeshSurface> surface_of(MeshSurfaceDesc desc) {
    return value_of(MeshSurface::create(std::move(desc)));
}

TEST(MeshSurface, GrowsWhatAHeightfieldOfTheSameTrianglesDoes) {
    const auto paint = [](int i, int) { return std::min(255, i * 9); };
    const Terrain terrain{.origin = {990'000.25, -7},
                          .spacing = {0.75, 1.5},
                          .quads = {40, 20},
                          .height = [](int i, int j) { return 300 + noise(i, j, 1); },
                          .paints = {{LayerId{0}, paint}}};
    TestMesh mesh;
    mesh.add_sheet(40, 20, [&](int i, int j) { mesh.add({i * 0.75, terrain.height(i, j), j * 1.5}, paint(i, j)); });
    MeshSurfaceDesc desc = mesh.describe();
    desc.origin = {terrain.origin.x, 0, terrain.origin.z};

    const Placement placement = placement_of({.density = 40.0}, {.layer = LayerId{0}});
    const auto field = terrain.whole();
    const std::vector<Plant> on_mesh = plants_on(*surface_of(desc), placement);
    const auto expected = static_cast<double>(plants_on(*field, placement).size());
    EXPECT_NEAR(static_cast<double>(on_mesh.size()), expected, expected / 500);
    std::size_t other_normals = 0;
    for (const Plant& plant : on_mesh) {
        const Vec2d at{plant.position.x, plant.position.z};
        const GroundPoint ground = field->ground_at(at).value();
        ASSERT_NEAR(plant.position.y, ground.height, 0.0005);
        ASSERT_NEAR(plant.weight, field->weight_at(LayerId{0}, at), 0.005);
        other_normals += std::abs(plant.normal.x - ground.normal.x) + std::abs(plant.normal.z - ground.normal.z) > 1e-3;
    }
    EXPECT_LT(other_normals, on_mesh.size() / 500) << "only a root on a crease may take the other face's";
}

TEST(MeshSurface, RootsLieOnItOverTheWholeRange) {
    std::size_t roots = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        const CellCase random = mesh_cell(seed, 2000);
        const Patch patch = build_patch(random.placement, *random.ground, random.cell, {random.options()});
        roots += patch.instances.size();
        for (const Instance& instance : patch.instances) {
            const Plant plant = decode(patch.frame, instance);
            // Beside an edge the root's face may lie a hair away.
            double nearest = HUGE_VAL;
            for (int around = 0; around <= 64 && nearest > 0.002; ++around) {
                const double reach = around == 0 ? 0 : around % 2 == 0 ? 0.001 : 0.0002;
                const auto ground = random.ground->ground_at(
                    {plant.position.x + reach * std::cos(around), plant.position.z + reach * std::sin(around)});
                if (ground) nearest = std::min(nearest, std::abs(plant.position.y - ground->height) * ground->normal.y);
            }
            ASSERT_LE(nearest, 0.002) << "seed " << seed;
        }
    }
    EXPECT_GT(roots, 50'000U);
}

TEST(MeshSurface, LeavesNoGapBetweenFaces) {
    Dice dice(1);
    TestMesh mesh;
    mesh.add_sheet(30, 30, [&](int i, int j) {
        mesh.add({i * 2.3 + dice.between(-0.5, 0.5) - 2, dice.between(0, 2), j * 2.3 + dice.between(-0.5, 0.5) - 2});
    });
    Tally tally;
    std::vector<Instance> instances;
    scatter(placement_of({.density = 1000.0}, {}, {.cell_size = 64}), *surface_of(mesh.describe()), {}, instances,
            {.tally = &tally});
    EXPECT_EQ(tally[Refusal::no_surface], 0U);
    EXPECT_GT(tally.placed, 4'000'000U);
}

TEST(MeshSurface, GrassGrowsOnTheHighestFaceThatLooksUpward) {
    TestMesh mesh;
    add_square(mesh, 8, 3);
    add_square(mesh, 16, 1);
    add_square(mesh, 4, 2);
    mesh.add_sheet(1, 1, [&](int i, int j) { mesh.add({j * 16.0, 9, i * 16.0}); });  // a ceiling
    add_square(mesh, 1, 20, 40);                                                     // all but a wall
    const auto surface = surface_of(mesh.describe());
    const std::vector<Plant> plants = plants_on(*surface, placement_of({}));
    EXPECT_EQ(plants.size(), 16U * 16 * 16);
    for (const Plant& plant : plants) {
        const double height = plant.position.x < 8 && plant.position.z < 8 ? 3 : 1;
        ASSERT_EQ(plant.position.y, height);
        ASSERT_EQ(surface->ground_at({plant.position.x, plant.position.z})->height, height);
    }
}

TEST(MeshSurface, CuttingItIntoChunksChangesNothing) {
    TestMesh mesh;
    mesh.add_sheet(12, 12, [&](int i, int j) { mesh.add({i * 2.0, 3 * noise(i, j, 5), j * 2.0}, 255 - i * j); });
    const Placement placement = placement_of({.slope = {0, 40}}, {.layer = LayerId{0}});
    const auto digest = [&](std::initializer_list<Rect> chunks) {
        Digest sum;
        for (const Rect& bounds : chunks) {
            MeshSurfaceDesc desc = mesh.describe();
            desc.bounds = bounds;
            for (const Plant& plant : plants_on(*surface_of(desc), placement)) sum.add(plant);
        }
        return sum.value();
    };
    EXPECT_NE(digest({{{0, 0}, {24, 24}}}), 0U);
    EXPECT_EQ(digest({{{0, 0}, {24, 24}}}), digest({{{0, 0}, {7.3, 24}}, {{7.3, 0}, {24, 17}}, {{7.3, 17}, {24, 24}}}));
}

TEST(MeshSurface, TakesAHostsInterleavedVerticesInItsOwnSpaceWithAMask) {
    // Left-handed centimetres with Z up and clockwise faces: x, y, z, and a number that isn't ours.
    const float vertices[] = {0, 0, 0, -1, 800, 0, 400, -1, 800, 400, 400, -1, 0, 400, 0, -1};
    const std::uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    const std::uint8_t far_half[] = {0, 0, 0, 255, 255, 255};
    for (const Handedness hand : {Handedness::left, Handedness::right}) {
        const Space space = value_of(Space::create({.up = UpAxis::z, .handedness = hand, .units_per_metre = 100}));
        const auto surface = surface_of(
            mesh_to_sward(space, {.positions = vertices,
                                  .stride = 4,
                                  .indices = std::span(indices),
                                  .winding = hand == Handedness::left ? Winding::clockwise : Winding::counter_clockwise,
                                  .origin = {1000, 2000, 300},
                                  .masks = {{.id = LayerId{7}, .size = {3, 2}, .weights = {far_half}}}}));
        const auto plants = plants_on(*surface, placement_of({}, {.layer = LayerId{7}, .weight = {0.5, 0.5}}));
        EXPECT_NEAR(static_cast<double>(plants.size()), 8 * 2 * 16, 6);
        for (const Plant& plant : plants) {
            const HostVec root = space.to_host(plant.position);
            ASSERT_NEAR(root.z, 300 + (root.x - 1000) / 2, 0.1);
            ASSERT_GT(root.y, 2198);
        }
    }
}

TEST(MeshSurface, ARendererGetsATileUnlessFacesCrowdOneSpot) {
    const auto patch_on_fan = [](int faces) {
        TestMesh mesh;
        const auto on_rim = [&](int index) {
            const double angle = 2 * std::numbers::pi * (index % faces) / faces;
            return mesh.add({8 + 20 * std::sin(angle), 0, 8 + 20 * std::cos(angle)});
        };
        for (int face = 0; face < faces; ++face)
            mesh.indices.insert(mesh.indices.end(), {mesh.add({8, 1, 8}), on_rim(face), on_rim(face + 1)});
        return build_patch(placement_of({}), *surface_of(mesh.describe()), {}, {.content = PatchContent::tiles});
    };
    EXPECT_TRUE(patch_on_fan(50).tile);
    EXPECT_EQ(patch_on_fan(1000).instances.size(), 16U * 16 * 16);
}

TEST(MeshSurface, AHugeFaceHasOnlyItsOwnHeightsUnderACell) {
    TestMesh mesh;
    add_square(mesh, 10'000, 0, 0.5);
    const Range heights = surface_of(mesh.describe())->height_range({{100, 100}, {116, 116}});
    EXPECT_NEAR(heights.min, 50, 0.01);
    EXPECT_NEAR(heights.max, 58, 0.01);
}

TEST(MeshSurface, AnswersASystemsQueries) {
    TestMesh mesh;
    mesh.add_sheet(2, 1, [&](int i, int j) { mesh.add({i * 8.0, 5, j * 8.0}, i == 2 ? 0 : 255); });
    System system = value_of(
        System::create({.types = {{.name = "t", .layer = LayerId{0}, .varieties = {{.name = "v", .density = 64.0}}}}}));
    test::must(system.add_chunk(ChunkId{1}, surface_of(mesh.describe())));
    EXPECT_EQ(value_of(system.cover_at({4, 4})).per_square_metre, 64);
    EXPECT_NEAR(value_of(system.cover_at({12, 4})).per_square_metre, 32, 0.1);
    EXPECT_EQ(value_of(system.plants_in(RotatedBox{{4, 4}, {2, 2}})).size(), 16U * 64);
    EXPECT_GT(value_of(system.canopy().height_at({4, 4})), 0);
}

TEST(MeshSurface, ABadOneIsRefusedByName) {
    using Desc = MeshSurfaceDesc;
    static constexpr float with_nan[] = {0, 0, 0, 1, 0, 0, 0, NAN, 1, 1, 0, 1};
    static constexpr std::uint32_t beyond[] = {0, 2, 4};
    static constexpr float too_heavy[] = {0, 0, 1.5F, 0};
    const std::pair<void (*)(Desc&), const char*> faults[] = {
        {[](Desc& d) { d.positions = {}; }, "positions hold no vertex"},
        {[](Desc& d) { d.positions = with_nan; }, "vertex 2 is not finite"},
        {[](Desc& d) { d.stride = 2; }, "stride must be at least 3"},
        {[](Desc& d) { d.indices = std::span(beyond); }, "face 0 names vertex 4, but positions hold 4"},
        {[](Desc& d) { d.indices = std::span(beyond, 2); }, "there are 2"},
        {[](Desc& d) { d.indices = {}; }, "there are 4"},
        {[](Desc& d) { d.winding = Winding::clockwise; }, "none of its 2 faces looks upward: check winding"},
        {[](Desc& d) { d.axes = {0, 1, 3}; }, "axes must hold"},
        {[](Desc& d) { d.scale = 0; }, "scale must be between"},
        {[](Desc& d) { d.scale = 1e6; }, "the vertices' x must be between"},
        {[](Desc& d) { d.origin.x = NAN; }, "origin must be between"},
        {[](Desc& d) { d.origin.y = 40'000; }, "the vertices' heights must be between"},
        {[](Desc& d) { d.bounds = Rect{{5, 5}, {1, 1}}; }, "bounds must go from low to high"},
        {[](Desc& d) { d.bounds = Rect{{50, 50}, {60, 60}}; }, "cover nothing of its bounds"},
        {[](Desc& d) { d.vertex_layers[1].id = LayerId{0}; }, "layer 0 is given twice"},
        {[](Desc& d) { d.vertex_layers[1].weights = VertexValues<float>{too_heavy, 2}; }, "weights for 2 vertices"},
        {[](Desc& d) { d.vertex_layers[1].weights = VertexValues<float>{too_heavy}; }, "layer 1's weight at vertex 2"},
        {[](Desc& d) { d.masks = {{.id = LayerId{4}, .size = {2, 2}}}; }, "layer 4's weights hold 0 values"},
    };
    TestMesh mesh;
    add_square(mesh, 8, 0);
    for (const auto& [spoil, words] : faults) {
        Desc desc = mesh.describe();
        spoil(desc);
        const auto surface = MeshSurface::create(desc);
        ASSERT_FALSE(surface) << words;
        EXPECT_NE(surface.error().message.find(words), std::string::npos) << surface.error().message;
    }
}

}  // namespace
}  // namespace sward::testing
