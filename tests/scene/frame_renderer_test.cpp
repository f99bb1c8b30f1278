#include "draw/frame_renderer.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "headless_context.hpp"
#include "procedural/noise.hpp"
#include "scene/pictures.hpp"
#include "scene/test_ground.hpp"
#include "support/must.hpp"
#include "sward/system.hpp"

namespace sward::viewer {
namespace {

constexpr FrameSize size{200, 150};

float jagged(std::int64_t x, std::int64_t z) {
    return static_cast<float>(mix_bits(static_cast<std::uint32_t>(x * 7919 + z * 104729)) % 1000) / 250.0F;
}

float rolling(std::int64_t x, std::int64_t z) {
    return static_cast<float>(4 * std::sin(double(x) / 9) * std::cos(double(z) / 13));
}

using test::must;

class Drawing : public testing::Test {
protected:
    Drawing() {
        renderer.set_settings(plain_settings());
        renderer.set_ground(&ground);
    }

    Picture capture(const Frame& frame) { return must(renderer.capture(frame)); }

    /// With all the ground fetched anew.
    Picture fresh(const Frame& frame) {
        renderer.set_ground(&ground);
        return capture(frame);
    }

    int marker_pixels(const FrameCamera& eye, const Vec3d& centre, float radius) {
        const Sphere marker{centre, radius, marker_colour};
        return count_pixels(fresh({.camera = eye, .size = size, .spheres = {&marker, 1}}), is_marker);
    }

    /// The pixels in which one sees through the ground to a marker that lies under all of it.
    int gaps(const FrameCamera& eye) {
        constexpr float radius = 20'000;
        return marker_pixels(eye, {eye.position.x, -radius - 20, eye.position.z}, radius);
    }

    TestGround ground;
    gl::HeadlessContext context = must(gl::HeadlessContext::create());
    gl::Backend grass = must(gl::Backend::create({.get_proc_address = gl::HeadlessContext::get_proc_address}));
    FrameRenderer renderer = must(FrameRenderer::create(gl::HeadlessContext::get_proc_address, grass));
};

TEST_F(Drawing, WithoutMultisamplingOutlinesAreStillSmooth) {
    ASSERT_TRUE(grass.set_settings({.rasteriser = gl::Rasteriser::compute}));
    renderer.set_ground(nullptr);
    const Sphere ball{{0, 50, -10}, 4, {0.02F, 0.02F, 0.02F}};
    const auto picture = [&](float msaa, bool antialias) {
        DrawSettings settings = plain_settings();
        settings.msaa = msaa;
        settings.antialias = antialias;
        renderer.set_settings(settings);
        return capture({.camera = {{0, 50, 0}}, .size = size, .spheres = {&ball, 1}});
    };
    const Picture reference = picture(4, false);
    EXPECT_LT(squared_error(reference, picture(0, true)), 0.6 * squared_error(reference, picture(1, false)));
}

TEST_F(Drawing, JaggedGroundHasNoCracksBetweenLevels) {
    ground.height = jagged;
    ground.grid = {.origin_x = -3.3, .spacing_x = 0.7, .spacing_z = 1.3};
    for (const Triangulation kind :
         {Triangulation::main_diagonal, Triangulation::anti_diagonal, Triangulation::alternating}) {
        ground.grid.triangulation = kind;
        EXPECT_EQ(gaps({{3.9, 25, -1.2}, 30, -30, 50}), 0);
        EXPECT_EQ(gaps({{-999'000.4, 90, 998'003.1}, 200, -60, 110}), 0);
    }
    renderer.set_ground(nullptr);
    const Sphere marker{{0, -20'020, 0}, 20'000, marker_colour};
    EXPECT_GT(
        count_pixels(capture({.camera = {{0, 25, 0}, 30, -30, 50}, .size = size, .spheres = {&marker, 1}}), is_marker),
        size.width * size.height / 2);
}

TEST_F(Drawing, ASaddleIsSplitAlongTheDiagonalThatTheGrassStandsOn) {
    // Posts of even parity are 1 m up, so an even quad's middle is too if it is split along the main diagonal.
    ground.height = [](std::int64_t x, std::int64_t z) { return (x + z) % 2 == 0 ? 1.0F : 0.0F; };
    const auto middle_is_low = [&](Triangulation kind, double x) {
        ground.grid.triangulation = kind;
        return marker_pixels({{x, 3, 0.5}, 0, -90, 20}, {x, 0.5, 0.5}, 0.05F) > 0;
    };
    EXPECT_FALSE(middle_is_low(Triangulation::main_diagonal, 0.5));
    EXPECT_TRUE(middle_is_low(Triangulation::main_diagonal, -0.5));
    EXPECT_TRUE(middle_is_low(Triangulation::anti_diagonal, 0.5));
    EXPECT_FALSE(middle_is_low(Triangulation::alternating, 0.5));
    EXPECT_FALSE(middle_is_low(Triangulation::alternating, -0.5));
    EXPECT_TRUE(middle_is_low(Triangulation::alternating_anti, 0.5));
    EXPECT_TRUE(middle_is_low(Triangulation::alternating_anti, -0.5));
}

TEST_F(Drawing, HolesAndEdgesAreCutExactly) {
    // From here the picture is 15 m high, so a quad has 100 pixels.
    const FrameCamera above{{0, 7.5, 0}, 0, -90, 90};
    ground.hole = [](std::int64_t x, std::int64_t z) { return x == -3 && z == 2; };
    EXPECT_EQ(gaps(above), 100);
    EXPECT_GT(marker_pixels({{-2.5, 9, 2.5}, 0, -90, 20}, {-2.5, -1, 2.5}, 0.1F), 0);

    ground.height = [](std::int64_t x, std::int64_t z) {
        return x == 2 && z == 2 ? std::numeric_limits<float>::quiet_NaN() : 0;
    };
    EXPECT_EQ(gaps(above), 500);

    ground.height = [](auto...) { return 0.0F; };
    ground.grid = {.origin_x = -4, .origin_z = -2, .extent = PostCounts{8, 6}};
    EXPECT_EQ(gaps(above), size.width * size.height - 7 * 5 * 100);
}

TEST_F(Drawing, AWalkReadsFewPostsAndEndsWithThePictureOfAFreshStart) {
    ground.height = rolling;
    Frame frame{.camera = {{-20, 14, 30}, 40, -20}, .size = size};
    capture(frame);
    const int at_first = ground.posts_read.exchange(0);
    capture(frame);
    EXPECT_EQ(ground.posts_read, 0);
    for (int step = 0; step < 6; ++step) {
        frame.camera.position.x += 5.3;
        frame.camera.position.z -= 7.1;
        capture(frame);
    }
    EXPECT_LT(ground.posts_read, at_first / 3);
    const Picture walked = capture(frame);
    EXPECT_LT(count_changes(walked, fresh(frame)), 20);
}

TEST_F(Drawing, AnEditShowsInTheNextFrameAndNotBefore) {
    const Frame frame{.camera = {{0, 10, 25}, 0, -20}, .size = size};
    const Picture before = capture(frame);
    ground.height = [](std::int64_t x, std::int64_t z) { return std::abs(x) <= 4 && std::abs(z) <= 4 ? 5.0F : 0.0F; };
    EXPECT_EQ(count_changes(before, capture(frame)), 0);
    renderer.ground_changed({{-4, -4}, {4, 4}});
    const Picture after = capture(frame);
    EXPECT_GT(count_changes(before, after), 1000);
    EXPECT_EQ(count_changes(after, fresh(frame)), 0);
}

TEST_F(Drawing, TheGroundTakesTheColourOfNewGrassWithinAFewFrames) {
    const Frame frame{.camera = {{0, 300, 0}, 0, -60}, .size = size};
    const auto is_green = [](int red, int green, int) { return green > red + 8; };
    EXPECT_EQ(count_pixels(capture(frame), is_green), 0);
    const GrassType type{.name = "meadow", .varieties = {{.name = "grass", .density = 100.0}}};
    System system = must(System::create({.types = {type}}));
    must(system.canopy().set_look({}, {.dryness = 0}));
    renderer.set_canopy(&system.canopy());
    for (int i = 0; i < 10; ++i) capture(frame);
    EXPECT_EQ(count_pixels(capture(frame), is_green), size.width * size.height);
}

TEST_F(Drawing, ASphereCastsItsShadowAwayFromTheSun) {
    // The sphere is behind the eye and towards the noon sun, so only its shadow can be seen.
    const Sphere sphere{{1.6, 6, 2.76}, 1};
    const Frame bare{.camera = {{0, 3, 0}, 0, -90}, .size = size};
    Frame shaded = bare;
    shaded.spheres = {&sphere, 1};
    EXPECT_EQ(count_changes(capture(bare), capture(shaded)), 0);
    DrawSettings settings = plain_settings();
    settings.shadow_size = 512;
    renderer.set_settings(settings);
    // An ellipse of 3.6 square metres, at 48 pixels a metre.
    EXPECT_NEAR(count_changes(capture(bare), capture(shaded)), 8200, 800);
}

TEST_F(Drawing, LinesKeepTheirColourAndAreFaintWhereHidden) {
    const auto pure_red = [](int red, int green, int blue) { return red == 255 && green == 0 && blue == 0; };
    const Frame bare{.camera = {{0.01, 5, 0}, 0, -20}, .size = size};
    const auto with_line = [&](double height) {
        // It starts behind the eye.
        const OverlayLine line{{0, height, 50}, {0, height, -40}, {255, 0, 0, 255}};
        Frame frame = bare;
        frame.lines = {&line, 1};
        return capture(frame);
    };
    EXPECT_GT(count_pixels(with_line(0.2), pure_red), 80);
    EXPECT_EQ(count_pixels(with_line(-1), pure_red), 0);
    EXPECT_GT(count_changes(with_line(-1), capture(bare)), 80);
}

TEST_F(Drawing, EachLookIsItsOwnAndCanBeReturnedTo) {
    ground.height = rolling;
    const Frame frame{.camera = {{0, 12, 0}, 0, 0}, .size = size};
    DrawSettings settings = cheap_draw_settings();
    const auto under = [&](const char* name) {
        test::must(write_setting(named_settings(settings), "look", name));
        renderer.set_settings(settings);
        return capture(frame);
    };
    std::vector<Picture> pictures;
    for (const char* name : daylight_names()) {
        const Picture picture = under(name);
        for (const Picture& other : pictures)
            EXPECT_GT(count_changes(picture, other), size.width * size.height / 2) << name;
        pictures.push_back(picture);
    }
    EXPECT_EQ(count_changes(under(daylight_names().front()), pictures.front()), 0);
}

TEST_F(Drawing, CloudsAreTheSameWhicheverWayTheEyeTurnedBefore) {
    DrawSettings settings = plain_settings();
    const auto sky_after = [&](std::initializer_list<double> yaws) {
        for (const Daylight look : {Daylight::noon, Daylight::overcast}) {
            settings.look = look;
            renderer.set_settings(settings);
        }
        for (const double yaw : yaws) capture({.camera = {{0, 2, 0}, yaw, 40, 110}, .size = {16, 12}, .time = 200});
        return capture({.camera = {{0, 2, 0}, 170, 22}, .size = size, .time = 200});
    };
    const Picture first_seen = sky_after({});
    EXPECT_EQ(first_seen.pixels, sky_after({0, 90, 180, 270}).pixels);
}

TEST_F(Drawing, ASizeThatCannotBeDrawnIsRefusedAndTheNextFrameIsFine) {
    for (const FrameSize bad : {FrameSize{0, 10}, {10, -1}, {1'000'000, 10}}) {
        const Result<Picture> picture = renderer.capture({.size = bad});
        ASSERT_FALSE(picture);
        EXPECT_NE(picture.error().message.find("pixel"), std::string::npos) << picture.error().message;
    }
    renderer.set_settings({.shadow_size = 64, .terrain_detail = 0, .sky_detail = 0});
    EXPECT_EQ(capture({.camera = {{0, 2, 0}}, .size = {1, 1}}).pixels.size(), 3U);
    EXPECT_EQ(capture({.camera = {{0, 2, 0}}, .size = {61, 33}}).pixels.size(), 61U * 33 * 3);
}

}  // namespace
}  // namespace sward::viewer
