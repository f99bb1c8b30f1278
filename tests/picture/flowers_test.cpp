// What spreads and tissues do to a mesh, and what they make of the built-in plants.
#include "picture/rig.hpp"
#include "sward/plant_look.hpp"
#include "sward/presets.hpp"

namespace sward::testing {
namespace {

using Flowers = GpuTest;

/// A panel whose vertices spread from its upright middle line, and turn about `axis`.
Mesh stem_panel(float width, const Vec3f& axis) {
    Mesh mesh = panel(width, 1);
    MeshPart& part = mesh.levels[0].parts[0];
    for (const MeshVertex& vertex : part.vertices) part.spreads.push_back({{vertex.position.x, 0, 0}, axis});
    return mesh;
}

constexpr TargetShape close_up{96, 96};

Image stem_from(Meadow& meadow, const Vec3d& eye, const gl::DrawOptions& options = {}) {
    return meadow.picture(view_from(eye, {0, 0.5, 0}, flat_lens(1.2, close_up)), options, close_up);
}

TEST_F(Flowers, AStemThatTurnsIsAsWideFromEverySide) {
    Meadow meadow;
    meadow.sow_one(plain_look(stem_panel(0.1F, {})));
    const double face_on = stem_from(meadow, {0, 0.5, 3}).covered();
    EXPECT_NEAR(face_on, 8 * 80, 20);
    EXPECT_EQ(stem_from(meadow, {3, 0.5, 0}).covered(), 0);
    meadow.set_look(plain_look(stem_panel(0.1F, {0, 1, 0})));
    for (const Vec3d eye : {Vec3d{0, 0.5, 3}, Vec3d{3, 0.5, 0}, Vec3d{-2, 0.5, -2}})
        EXPECT_NEAR(stem_from(meadow, eye).covered(), face_on, 20) << eye.x;
}

TEST_F(Flowers, AStemIsNeverNarrowerOnScreenThanABlade) {
    Meadow meadow;
    meadow.sow_one(plain_look(stem_panel(0.004F, {0, 1, 0})));
    meadow.set("render.min_blade_pixels", "2");
    const Image widened = stem_from(meadow, {0, 0.5, 3});
    EXPECT_NEAR(widened.covered(), 2 * 80, 8);
    EXPECT_NEAR(widened.top(), 87, 1);
    meadow.set("render.min_blade_pixels", "0");
    EXPECT_EQ(stem_from(meadow, {0, 0.5, 3}).covered(), 0);
}

TEST_F(Flowers, LightComesThroughAPetalInItsOwnColourAndHardlyThroughASolid) {
    Meadow meadow;
    meadow.sow_one({});
    const auto lit = [&](Tissue tissue, const Vec3f& to_sun) {
        Mesh mesh = panel(1, 1, {0.5F, 0.5F, 0.5F});
        mesh.materials[0].tissue = tissue;
        Look look = plain_look(mesh);
        look.translucency = 1;
        look.sheen = look.occlusion = 0;
        meadow.set_look(look);
        return stem_from(meadow, {0, 0.5, 3}, {.lighting = {to_sun, {1, 1, 1}, {}, {}}}).mean();
    };
    const Vec3f behind{0, 0.4F, -1};
    const glm::vec4 petal = lit(Tissue::petal, behind);
    const glm::vec4 leaf = lit(Tissue::leaf, behind);
    EXPECT_NEAR(petal.z / petal.x, 1, 0.1);
    EXPECT_LT(leaf.z / leaf.x, 0.6);
    EXPECT_GT(petal.y, 3 * lit(Tissue::solid, behind).y);
    EXPECT_GT(lit(Tissue::down, behind).y, 2 * lit(Tissue::solid, behind).y);
    // A petal shows its form: the sun that only grazes it leaves it dark.
    EXPECT_GT(lit(Tissue::petal, {0, 0.4F, 1}).y, 3 * lit(Tissue::petal, {1, 0.4F, 0}).y);
}

TEST_F(Flowers, AThinnedFieldKeepsItsColourFromTheAir) {
    Meadow meadow;
    meadow.set("render.min_blade_pixels", "0");
    const gl::DrawOptions albedo = unlit(meadow.backend);
    for (const char* preset : {"goldenrod", "cotton-grass", "poppies"}) {
        const Planting planting = value_of(plant_presets({{.preset = preset}}));
        Look look = planting.looks.at(planting.types[0].varieties[0].look);
        look.detail_distance = 2;
        look.thin_distance = 14;
        meadow.clear();
        meadow.sow(level_ground(16), {.density = 6, .cull = Cull{0, 0}}, look);
        const TargetShape shape{256, 192};
        const auto redness_from = [&](double metres) {
            const gl::CameraView view = view_from({0, 0.8 * metres, 0.6 * metres}, {0, 0, 0}, flat_lens(16, shape));
            const Image image = meadow.picture(view, albedo, shape);
            return image.covered() * image.mean().x;
        };
        const double near = redness_from(3);
        const std::uint64_t all = meadow.stats().drawn;
        for (const double metres : {20, 60, 150}) {
            const double kept = redness_from(metres) / near;
            EXPECT_TRUE(kept > 0.65 && kept < 1.5) << preset << " has " << kept << " at " << metres << " m";
        }
        EXPECT_LT(meadow.stats().drawn, all / 10) << preset;
    }
}

TEST_F(Flowers, PlantsOfAFieldChangeLevelAtTheirOwnDistances) {
    Mesh mesh = stem_panel(0.1F, {0, 1, 0});
    mesh.levels.push_back(mesh.levels[0]);
    for (MeshVertex& vertex : mesh.levels[1].parts[0].vertices) vertex.colour = {1, 0, 0};
    Look look = plain_look(mesh);
    look.detail_distance = 100;
    Meadow meadow;
    meadow.sow(level_ground(4), {.density = 16, .cull = Cull{0, 0}}, look);
    const gl::DrawOptions albedo = unlit(meadow.backend);
    const auto finest_share_from = [&](double metres) {
        const gl::CameraView view = view_from({0, 0.8 * metres, 0.6 * metres}, {0, 0, 0}, flat_lens(6, close_up));
        const glm::vec4 mean = meadow.picture(view, albedo, close_up).mean();
        return mean.y / mean.x;
    };
    EXPECT_NEAR(finest_share_from(76), 1, 0.02);
    EXPECT_NEAR(finest_share_from(90), 0.7, 0.17);
    EXPECT_NEAR(finest_share_from(108), 0.25, 0.17);
    EXPECT_NEAR(finest_share_from(128), 0, 0.02);
}

TEST_F(Flowers, AMeshThatIsShorterThanItsNeighboursIsDarkerAsTheCoreSays) {
    Look look = plain_look(panel(0.5F, 0.5F, {0.4F, 0.4F, 0.4F}));
    look.height_variation = 0.24F;
    Meadow meadow;
    const gl::DrawOptions albedo = unlit(meadow.backend);
    for (const int x : {0, 7, -41, 313}) {
        const PlantLook own = meadow.replace_with_one(look, {x, 0});
        EXPECT_NEAR(own.brightness, own.size, 0.03) << x;
        const gl::CameraView view = view_from({x + 0.5, 0.5, 1}, {x + 0.5, 0.5, 0.5}, flat_lens(1.2));
        EXPECT_NEAR(meadow.picture(view, albedo).mean().x, 0.4 * own.brightness, 0.01) << x;
    }
}

}  // namespace
}  // namespace sward::testing
