// Whole worlds, from their text to a picture.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "headless_context.hpp"
#include "procedural/default_world.hpp"
#include "scene/pictures.hpp"
#include "stage/stage.hpp"
#include "still/trail.hpp"
#include "support/must.hpp"
#include "world/open.hpp"
#include "world/start_camera.hpp"

namespace sward::viewer {
namespace {

using test::must;

constexpr const char* plain_meadow = R"(
format = 1
seed = 1
[[types]]
name = "meadow"
[[types.varieties]]
name = "blades"
density = 48
cull = [20, 28]
)";

class StagePicture : public testing::Test {
protected:
    void open(std::string_view world, const ViewerSettings& settings) {
        stage.reset();
        stage = must(Stage::create(must(io::open_world_text(world, world_options())),
                                   {gl::HeadlessContext::get_proc_address, settings}));
    }

    Picture look_from(double height, double yaw, double pitch) {
        camera = {.position = {0, stage->world().ground().height_at({}) + height, 0}, .yaw = yaw, .pitch = pitch};
        EXPECT_EQ(must(stage->settle(camera)), SettleEnd::settled);
        return must(stage->renderer().capture(frame()));
    }

    [[nodiscard]] Frame frame() const { return stage->frame(camera, {160, 120}, 0); }

    gl::HeadlessContext context = must(gl::HeadlessContext::create());
    std::unique_ptr<Stage> stage;
    Camera camera;
};

/// The greatest difference between the mean of a channel over ten rows of one picture and of the other.
double greatest_band_difference(const Picture& a, const Picture& b) {
    const auto band = 30 * static_cast<std::size_t>(a.size.width);
    std::vector<double> sums(3 * (a.pixels.size() / band));
    for (std::size_t i = 0; i < a.pixels.size(); ++i) sums[i / band * 3 + i % 3] += a.pixels[i] - b.pixels[i];
    const auto [least, most] = std::ranges::minmax(sums);
    return std::max(most, -least) * 3 / static_cast<double>(band);
}

TEST_F(StagePicture, TemporalAntiAliasingFollowsAMovingCameraAndComesNearerToMultisampling) {
    ViewerSettings settings{.draw = plain_settings()};
    settings.render.detail_scale = 4;
    open(plain_meadow, settings);
    const auto after_a_turn = [&](float msaa, bool taa) {
        settings.draw.msaa = msaa;
        settings.draw.taa = taa;
        EXPECT_TRUE(stage->set_settings(settings));
        look_from(1.7, 0, -30);
        camera.yaw = 3;
        camera.position.x += 0.03;
        return must(stage->renderer().capture(frame()));
    };
    const Picture reference = after_a_turn(4, false);
    const int aliased = count_changes(reference, after_a_turn(1, false));
    const int temporal = count_changes(reference, after_a_turn(1, true));
    EXPECT_GT(aliased, 2000);
    EXPECT_LT(temporal, aliased);
}

TEST_F(StagePicture, PoppiesFromTheAirAreRedAmongGreenAndNotRust) {
    ViewerSettings settings{.draw = plain_settings()};
    settings.view.fov = 10;
    open(std::string(plain_meadow) + "[[types]]\npreset = 'poppies'", settings);
    const Picture picture = look_from(200, 0, -89);
    const int red = count_pixels(picture, [](int r, int g, int) { return r > 1.6 * g; });
    const int green = count_pixels(picture, [](int r, int g, int) { return r < g; });
    constexpr int all = 160 * 120;
    EXPECT_GT(red, all / 20);
    EXPECT_GT(green, all / 2);
    EXPECT_GT(red + green, all * 3 / 4);
}

TEST_F(StagePicture, GroundBeyondTheGrassHasTheColourThatGrassThereWouldHave) {
    ViewerSettings settings{.draw = plain_settings()};
    settings.draw.look = Daylight::afternoon;
    settings.view.fov = 16;
    open(plain_meadow, settings);
    // Against the sun and with it, over ground from about 40 m out.
    for (const double yaw : {298.0, 118.0}) {
        std::vector<Picture> pictures;
        for (const double cull_scale : {1.0, 5.0}) {
            settings.grass.cull_scale = cull_scale;
            must(stage->set_settings(settings));
            pictures.push_back(look_from(14, yaw, -14));
        }
        EXPECT_GT(count_changes(pictures[0], pictures[1]), 3000) << yaw;
        EXPECT_LT(greatest_band_difference(pictures[0], pictures[1]), 20) << yaw;
    }
}

TEST_F(StagePicture, ARolledBallFlattensTheGrassOnItsWayAndNoOther) {
    open(plain_meadow, {.draw = plain_settings()});
    const Picture untouched = look_from(5, 0, -45);
    const auto changes_after = [&](std::initializer_list<Vec2d> points) {
        must(roll_ball(*stage, points, frame()));
        return count_changes(untouched, must(stage->renderer().capture(frame())));
    };
    EXPECT_LT(changes_after({{-5, 5}, {5, 5}}), 20);
    EXPECT_GT(changes_after({{-4, -5}, {0, -7}, {4, -5}}), 500);
}

TEST_F(StagePicture, TheDefaultWorldHoldsMillionsOfPlantsWithinTheDefaultBudget) {
    ViewerSettings settings{.draw = plain_settings()};
    settings.render.gpu_scatter = false;
    open(default_world_text(), settings);
    camera = start_camera(stage->world().description(), stage->world().ground());
    ASSERT_EQ(must(stage->settle(camera)), SettleEnd::settled);
    ASSERT_TRUE(stage->renderer().capture(stage->frame(camera, {160, 90}, 0)));
    EXPECT_GE(stage->grass().stats().resident, 1'000'000U);
    const std::uint64_t in_a_thumbnail = stage->renderer().stats().grass.drawn;
    ASSERT_TRUE(stage->renderer().announce(stage->frame(camera, {1920, 1080}, 0)) && stage->grass().finish());
    EXPECT_GE(stage->renderer().stats().grass.drawn, 250'000U);
    EXPECT_LT(in_a_thumbnail, 25'000U);
}

TEST_F(StagePicture, TheDefaultWorldIsLightEnoughForASoftwareRenderer) {
    open(default_world_text(), software_settings());
    camera = start_camera(stage->world().description(), stage->world().ground());
    ASSERT_EQ(must(stage->settle(camera)), SettleEnd::settled);
    ASSERT_TRUE(stage->renderer().capture(stage->frame(camera, {960, 560}, 0)));
    const FrameStats stats = stage->renderer().stats();
    EXPECT_GT(stats.grass.drawn, 2000U);
    EXPECT_LT(stats.grass.triangles + stats.terrain_triangles, 100'000U);
}

}  // namespace
}  // namespace sward::viewer
