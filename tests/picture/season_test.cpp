// The season, the quality level's widening, and a mesh's tint, tilt and depth, as they are drawn.
#include <cmath>
#include <numbers>

#include "picture/field.hpp"
#include "sward/plant_look.hpp"

namespace sward::testing {
namespace {

using DrawnSeason = GpuTest;
using DrawnMeshes = GpuTest;
using DrawnQuality = GpuTest;

Look post(Rgb colour = {1, 1, 1}) {
    Look look = plain_look(panel(0.1F, 1, colour));
    look.height_variation = look.clump_height = 0;
    return look;
}

TEST_F(DrawnSeason, TurnsBladesAndMeshesInTheNextFrameAsTheCoreDoes) {
    Look worn = even_blades();
    worn.ragged = worn.dry_tips = 0.5F;
    GrownField field(worn);
    const gl::DrawOptions albedo = unlit(field.backend);
    for (const Look& look : {worn, post({1, 0, 0})}) {
        field.set_look(look);
        const Image summer = field.picture(in_profile(), albedo);
        for (const float phase : {Season::spring, 1.6F, Season::frost}) {
            field.frame.season = {phase};
            field.set_look(look);
            const Image turned = field.picture(in_profile(), albedo);
            EXPECT_GT(differing(summer, turned, 0.02F), 1000);
            field.frame.season = {};
            field.set_look(in_season(look, {phase}));
            EXPECT_EQ(differing(turned, field.picture(in_profile(), albedo)), 0);
        }
    }
    field.frame.season = {-1};
    EXPECT_TRUE(refused(field.backend.update(field.frame), "season.phase is -1"));
}

TEST_F(DrawnMeshes, AMeshTakesItsTintAndThenItsWash) {
    Look look = post({1, 0.5F, 1});
    look.tint = {0.5F, 1, 0};
    GrownField field(look);
    const gl::DrawOptions albedo = unlit(field.backend);
    const glm::vec4 tinted = field.picture(in_profile(), albedo).mean();
    EXPECT_NEAR(tinted.x, 0.5, 0.02);
    EXPECT_NEAR(tinted.y, 0.5, 0.02);
    EXPECT_EQ(tinted.z, 0);
    look.wash = 0.5F;
    look.wash_colour = {0, 0, 1};
    field.set_look(look);
    EXPECT_NEAR(field.picture(in_profile(), albedo).mean().z, 0.5, 0.15);
}

TEST_F(DrawnMeshes, AMeshLeansAndSinksAsTheCoreSays) {
    Look look = post();
    look.tilt = 60;
    look.sink = 0.25F;
    Meadow meadow;
    for (const int x : {0, 3, -8, 21}) {
        const PlantLook own = meadow.replace_with_one(look, {x, 0});
        constexpr double radians = std::numbers::pi / 180;
        // The middle of the post is a quarter of a metre up its axis. The picture has 40 pixels to the metre.
        const glm::vec2 middle = meadow.picture(in_profile({x + 0.5, -1.2, 0.5})).centroid();
        EXPECT_NEAR(middle.x, 64 + 10 * std::sin(own.tilt * radians) * std::cos(own.tilt_direction * radians), 0.8);
        EXPECT_NEAR(middle.y, 48 + 10 * std::cos(own.tilt * radians), 0.8);
    }
}

TEST_F(DrawnMeshes, ASunkMeshIsCutAtTheHeightAboveTheGroundAndIsSeenFromBelowIt) {
    Look look = post();
    look.sink = 3;
    GrownField field(look);
    EXPECT_GT(field.picture(in_profile({0, -4.5, 0})).covered(), 100);
    look.sink = 0.4F;
    field.set_look(look);
    EXPECT_NEAR(height_in(field.picture(in_profile())), 0.6, 0.03);
    ASSERT_TRUE(field.condition().cut({Circle{{}, 7}}, 0.3));
    EXPECT_NEAR(height_in(field.picture(in_profile())), 0.3, 0.03);
}

TEST_F(DrawnQuality, TheLowestQualityCoversAboutAsMuchAsTheHighest) {
    GrassType type = grass_type(0);
    type.varieties[0].density = {2, 4, 6, 8};
    Look look = even_blades();
    look.width = 0.01F;
    GrownField field(look, {type});
    gl::RenderSettings exact = field.backend.settings();
    exact.min_blade_pixels = 0;
    ASSERT_TRUE(succeeded(field.backend.set_settings(exact)));
    const auto seen = [&] {
        const double covered = field.picture(in_profile({0, 0, 8})).covered();
        EXPECT_TRUE(succeeded(field.backend.finish()));
        return std::pair{covered, field.camera.stats().drawn};
    };
    const auto [highest, all] = seen();
    Settings settings = field.system.settings();
    settings.quality = 0;
    ASSERT_TRUE(succeeded(field.system.set_settings(settings)));
    for (int tick = 0; tick < 4; ++tick) ASSERT_TRUE(succeeded(field.system.tick()));
    const auto [lowest, fewer] = seen();
    ASSERT_LT(3 * fewer, all);
    EXPECT_NEAR(lowest / highest, 1, 0.25);
}

}  // namespace
}  // namespace sward::testing
