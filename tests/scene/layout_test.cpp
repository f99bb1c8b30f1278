// The parts of drawing that need no GL: where terrain levels and shadow cascades lie, and what colour the ground is.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "draw/ground_texels.hpp"
#include "draw/matrices.hpp"
#include "scene/test_ground.hpp"
#include "support/must.hpp"
#include "sward/system.hpp"

namespace sward::viewer {
namespace {

bool holds(const PostRect& outer, const PostRect& inner) { return intersect(outer, inner) == inner; }

TEST(Clipmap, LevelsTileTheGroundAndTheirMapsHoldEveryPostThatIsDrawn) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> anywhere(-1e6, 1e6);
    for (int trial = 0; trial < 60; ++trial) {
        Clipmap clipmap({.origin_x = 3.5, .spacing_x = 0.7, .spacing_z = 2.5}, 128 << trial % 3);
        clipmap.move_to({anywhere(random), anywhere(random)});
        std::int64_t area = 0;
        PostRect finer{};
        for (int level = 0; level < clipmap.levels(); ++level) {
            const std::vector<PostRect> blocks = clipmap.blocks(level);
            const PostRect square{blocks.front().min_x, blocks.front().min_z, blocks.back().max_x, blocks.back().max_z};
            ASSERT_TRUE(
                holds(clipmap.held(level), {square.min_x - 1, square.min_z - 1, square.max_x + 2, square.max_z + 2}));
            const double eye_x = std::ldexp(clipmap.eye().x, -level);
            ASSERT_GE(std::min(eye_x - double(square.min_x), double(square.max_x) - eye_x), clipmap.reach());

            const auto in_finest_posts = [&](const PostRect& rect) {
                return PostRect{rect.min_x << level, rect.min_z << level, rect.max_x << level, rect.max_z << level};
            };
            for (const PostRect& block : blocks) {
                ASSERT_TRUE(intersect(in_finest_posts(block), finer).empty());
                area += std::int64_t{block.columns() * block.rows()} << (2 * level);
            }
            finer = in_finest_posts(square);
            ASSERT_EQ(area, std::int64_t{finer.columns()} * finer.rows());
        }
        ASSERT_GE(clipmap.horizon(), 10'000);
    }
}

TEST(Clipmap, ReachesAcrossTheLargestTerrainAndSkipsWhatIsBeyondTheSmallest) {
    const Clipmap largest({.spacing_x = 1000, .spacing_z = 1000, .extent = PostCounts{16385, 16385}}, 128);
    EXPECT_GT(largest.horizon(), std::hypot(16385e3, 16385e3));

    Clipmap smallest({.extent = PostCounts{2, 2}}, 128);
    smallest.move_to({900, -300});
    std::size_t blocks = 0;
    for (int level = 0; level < smallest.levels(); ++level) blocks += smallest.blocks(level).size();
    EXPECT_EQ(blocks, 1U);
    EXPECT_TRUE(smallest.held(0).empty());
}

TEST(Cascades, HoldAllThatIsSeenNearbyAndMoveByWholeTexels) {
    constexpr int texels = 1024;
    const glm::vec3 to_sun = direction_of(40, 25);
    for (const double fov : {20.0, 55.0, 120.0}) {
        const FrameCamera eye{{100'000.3, 12, -7.7}, 130, -20, fov};
        const auto cascades = fit_cascades(eye, {1600, 900}, to_sun, texels);
        for (const glm::vec2 corner : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}, {0, 0}}) {
            for (const float distance : {0.1F, 20.0F, 40.0F}) {
                const glm::vec3 ray = glm::normalize(screen_to_ray(pose_of(eye, {1600, 900})) * glm::vec3(corner, 1));
                const glm::vec4 clip = cascades.back().pose.to_clip() * glm::vec4(ray * distance, 1);
                EXPECT_LT(std::max({std::abs(clip.x), std::abs(clip.y), std::abs(2 * clip.z - 1)}), 1.0F) << fov;
            }
        }

        const FrameCamera moved{{100'000.51, 12.2, -7.1}, 171, 5, fov};
        const Cascade after = fit_cascades(moved, {1600, 900}, to_sun, texels).front();
        const glm::vec4 shift = cascades.front().pose.to_clip() * glm::vec4(0.21, 0.2, 0.6, 1) -
                                after.pose.to_clip() * glm::vec4(0, 0, 0, 1);
        EXPECT_NEAR(std::remainder(shift.x * texels / 2, 1.0), 0.0, 0.01);
        EXPECT_NEAR(std::remainder(shift.y * texels / 2, 1.0), 0.0, 0.01);
    }
}

TEST(Cascades, AreFinerForAnEyeAmongTheBladesAndReachAsFar) {
    const auto at = [](double height) { return fit_cascades({}, {1600, 900}, direction_of(40, 25), 2048, height); };
    EXPECT_LT(at(0.2).front().texel, 0.001F);
    EXPECT_EQ(at(0.2).back().texel, at(1.7).back().texel);
}

class Cover : public testing::Test {
protected:
    [[nodiscard]] GroundTexels texels_at(std::int64_t x, int level = 0) const {
        System system = test::must(System::create({.types = {type, {.name = "another"}}}));
        test::must(system.canopy().set_look({}, look));
        for (std::size_t i = 0; i < exclusions.size(); ++i)
            test::must(system.set_exclusion(ExclusionId{i}, exclusions[i]));
        return ground_texels(ground, &system.canopy(), Clipmap(ground.grid, 128), level, {x, 0, x + 1, 1});
    }
    [[nodiscard]] int cover_at(std::int64_t x) const { return texels_at(x).cover[0][3]; }

    TestGround ground;
    GrassType type{.name = "meadow", .varieties = {{.name = "grass", .density = 100.0}}};
    Look look;
    std::vector<Exclusion> exclusions;
};

TEST_F(Cover, DriftsAboutTheColourOfTheField) {
    constexpr int places = 400;
    double red = 0;
    double green = 0;
    for (int place = 0; place < places; ++place) {
        const std::array<std::uint8_t, 4> texel = texels_at(std::int64_t{37} * place).cover[0];
        red += std::pow(texel[0] / 255.0, 2) / places;
        green += std::pow(texel[1] / 255.0, 2) / places;
        EXPECT_GT(texel[3], 200);
    }
    EXPECT_NEAR(red / field_colour(look).r, 1, 0.04);
    EXPECT_NEAR(green / field_colour(look).g, 1, 0.04);
}

TEST_F(Cover, SaysWhetherItIsALawnAndHowMuchItTakesTheGroundsColour) {
    EXPECT_EQ(texels_at(0).cover[slice::habit], (std::array<std::uint8_t, 4>{0, 0, 0, 0}));
    look.height = 0.05F;
    look.ground_blend = 0.4F;
    EXPECT_EQ(texels_at(0).cover[slice::habit], (std::array<std::uint8_t, 4>{255, 102, 0, 0}));
}

TEST_F(Cover, OfACardIsTheColourOfItsOpaqueTexels) {
    look = mesh_look(std::make_shared<Mesh>(crossed_cards({2, 1, {255, 0, 0, 255, 0, 0, 255, 0}}, 0.3F, 0.3F)));
    EXPECT_EQ(texels_at(0).cover[0], (std::array<std::uint8_t, 4>{255, 0, 0, 255}));
}

TEST_F(Cover, FollowsTheLayerAndWhatSuppressesIt) {
    ground.weight = [](std::int64_t x, std::int64_t) { return x > 0 ? 255 : 0; };
    type.layer = LayerId{0};
    EXPECT_EQ(cover_at(0), 0);
    EXPECT_GT(cover_at(1), 240);
    type.layer.reset();
    type.suppressed_by = {LayerId{0}, LayerId{7}};
    EXPECT_GT(cover_at(0), 240);
    EXPECT_EQ(cover_at(1), 0);
}

TEST_F(Cover, StopsAtSlopesAltitudesAndExclusions) {
    ground.height = [](std::int64_t x, std::int64_t) {
        return 2.0F * static_cast<float>(std::clamp<std::int64_t>(x, 0, 10));
    };
    type.varieties[0].slope = {0, 45};
    type.varieties[0].altitude = {-5, 19};
    exclusions = {{Circle{{-20, 0}, 2}, {}}, {Circle{{-30, 0}, 2}, {"another"}}};
    EXPECT_GT(cover_at(-5), 240);
    EXPECT_EQ(cover_at(5), 0);
    EXPECT_EQ(cover_at(15), 0);
    EXPECT_EQ(cover_at(-20), 0);
    EXPECT_GT(cover_at(-30), 240);
}

TEST_F(Cover, ANarrowPathLeavesNoDotsFarOff) {
    ground.weight = [](std::int64_t x, std::int64_t) { return x == 0 ? 0 : 255; };
    type.layer = LayerId{0};
    EXPECT_EQ(cover_at(0), 0);
    EXPECT_GT(texels_at(0, 3).cover[0][3], 240);
}

TEST_F(Cover, AMissingHeightMakesHolesOfItsQuads) {
    ground.height = [](std::int64_t x, std::int64_t) {
        return x == 4 ? std::numeric_limits<float>::quiet_NaN() : 0.0F;
    };
    for (const int x : {2, 3, 4, 5}) EXPECT_EQ(texels_at(x).holes[0] != 0, x == 3 || x == 4) << x;
    EXPECT_EQ(texels_at(4).heights[0], no_height);
}

}  // namespace
}  // namespace sward::viewer
