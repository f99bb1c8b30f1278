#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "picture/rig.hpp"

namespace sward::testing {
namespace {

using Winds = GpuTest;
using Trampling = GpuTest;
using MotionVectors = GpuTest;

constexpr Wind steady_breeze{.direction = 90, .strength = 0.8F, .gustiness = 0, .flutter = 0};

/// 40 pixels to the metre, with `root` at the centre.
gl::CameraView facing(const Vec3d& root = {}) {
    gl::CameraView view = view_from({root.x, root.y, root.z + 3}, root, flat_lens(2.4));
    view.previous = view.pose;
    return view;
}

/// Of the one blade in the meadow. `options` write each point's position, and in alpha how far along the blade it is.
double blade_length(Meadow& meadow, const gl::DrawOptions& options) {
    const TargetShape shape{512, 512};
    std::vector<glm::vec4> places =
        meadow.picture(view_from({0, 0, 3}, {0, 0, 0}, flat_lens(2.1, shape)), options, shape).pixels;
    std::erase_if(places, [](const glm::vec4& place) { return place.w == 0; });
    std::sort(places.begin(), places.end(), [](const glm::vec4& a, const glm::vec4& b) { return a.w < b.w; });
    double length = 0;
    for (std::size_t i = 0; i < 8; ++i) {
        const auto at = [&](std::size_t eighths) { return glm::vec3(places.at((places.size() - 1) * eighths / 8)); };
        length += glm::distance(at(i), at(i + 1));
    }
    return length;
}

TEST_F(Winds, BendPlantsDownwindByTheirStrengthAndStiffness) {
    Meadow meadow;
    meadow.sow_one({});
    for (Look look : {broad_blade(), plain_look(panel(0.2F, 1))}) {
        meadow.set_look(look);
        meadow.frame.wind = still_air;
        const float upright = meadow.picture(facing()).centroid().x;
        const auto lean = [&](float direction, float strength, float stiffness) {
            look.stiffness = stiffness;
            meadow.set_look(look);
            meadow.frame.wind = {.direction = direction, .strength = strength, .gustiness = 0, .flutter = 0};
            return meadow.picture(facing()).centroid().x - upright;
        };
        EXPECT_GT(lean(90, 0.3F, 0.2F), 1);
        EXPECT_GT(lean(90, 0.9F, 0.2F), 1.5 * lean(90, 0.3F, 0.2F));
        EXPECT_LT(lean(270, 0.3F, 0.2F), -1);
        EXPECT_LT(lean(90, 0.9F, 0.8F), 0.5 * lean(90, 0.9F, 0.2F));
        EXPECT_EQ(lean(90, 2, 1), 0);
    }
}

TEST_F(Winds, LeaveABladeItsLength) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.025F;
    look.taper = 0;
    look.root_colour = {0, 0, 0};
    look.tip_colour = {1, 1, 1};
    meadow.sow_one(look);
    meadow.set("render.min_blade_pixels", "4");
    const gl::DrawOptions places{.shading =
                                     shading_of(meadow.backend, "vec4(fragment.position, fragment.albedo.g + 1e-6)")};
    for (const float strength : {0.2F, 0.5F, 1.0F, 2.0F}) {
        meadow.frame.wind = {.direction = 130, .strength = strength, .gustiness = 0, .flutter = 0};
        EXPECT_NEAR(blade_length(meadow, places), 0.96, 0.06) << "strength " << strength;
    }
}

TEST_F(Winds, GustsTravelDownwindAtTheirSpeedAndTheGroundCanFollowThem) {
    Meadow meadow;
    meadow.frame.wind = {.direction = 90, .strength = 1, .gustiness = 1, .gust_size = 8, .gust_speed = 4};
    // The host's GLSL reads the gusts as a terrain shader would, on a long panel that doesn't move.
    Look look = plain_look(panel(64, 64));
    look.stiffness = 1;
    meadow.sow_one(look);
    const gl::DrawOptions options{.shading = value_of(meadow.backend.add_shading(R"(
        layout(std140, binding = 0) uniform Host { vec4 gusts[3]; };
        layout(location = 0) out vec4 gust;
        void sward_shade(SwardFragment fragment) { gust = vec4(sward_gust(fragment.position.xy, gusts)); })"))};
    const auto gusts_at = [&](double time) {
        meadow.frame.time = time;
        meadow.update();
        set_host_block(meadow.backend.gusts({}));
        return meadow.picture(view_from({0, 30, 3}, {0, 30, 0}, flat_lens(24)), options);
    };
    const Image before = gusts_at(10);
    const Image after = gusts_at(10.5);
    const auto mismatch = [&](int shift) {
        return differing(before.crop(20, 0, 88, 96), after.crop(20 + shift, 0, 88, 96), 0.15F);
    };
    int best = 0;
    for (int shift = -20; shift <= 20; ++shift) best = mismatch(shift) < mismatch(best) ? shift : best;
    EXPECT_NEAR(best / 4.0, 2, 0.5);
    EXPECT_LT(mismatch(best), mismatch(0) / 2);
    EXPECT_NE(gl::field_glsl().find("float sward_gust("), std::string_view::npos);
}

TEST_F(Winds, MoveTipsAsSmoothlyFarAwayAndAfterADayAsAtTheStart) {
    // The greatest change of the tip's velocity from one frame to the next, over its greatest velocity.
    const auto jerkiness = [](const Vec3d& root, double start) {
        Meadow meadow;
        meadow.sow_one(broad_blade(), root);
        meadow.frame = {.focus = root, .wind = {.direction = 80, .strength = 0.6F, .flutter = 1}};
        meadow.update();
        float fastest = 0;
        float jerk = 0;
        glm::vec2 last{};
        for (int frame = 0; frame < 120; ++frame) {
            meadow.frame.time = start + frame / 480.0;
            const glm::vec2 velocity = meadow.picture(facing(root), {.pass = gl::Pass::motion}).mean();
            if (frame > 0) fastest = std::max(fastest, glm::length(velocity));
            if (frame > 1) jerk = std::max(jerk, glm::distance(velocity, last));
            last = velocity;
        }
        EXPECT_GT(fastest, 1e-5);
        return jerk / fastest;
    };
    EXPECT_LT(jerkiness({}, 0), 0.15);
    EXPECT_LT(jerkiness({100'000, 500, -100'000}, 24 * 3600 - 0.1), 0.15);
}

TEST_F(Winds, APlantFarAwayFollowsMillimetresOfCameraMovement) {
    Meadow meadow;
    const Vec3d root{-900'000, 9000, 900'000};
    meadow.sow_one(plain_look(panel(0.05F, 0.05F)), root);
    const auto column_from = [&](double mm) {
        const double x = root.x + mm / 1000;
        return meadow.picture(view_from({x, root.y, root.z + 1}, {x, root.y, root.z}, flat_lens(0.096))).centroid().x;
    };
    for (int mm = 0; mm < 10; ++mm) EXPECT_NEAR(column_from(mm), 64 - mm, 0.1);
}

TEST_F(Trampling, PushesPlantsAwayAndLeavesATrailThatRecovers) {
    for (const Look& look : {broad_blade(), plain_look(panel(0.2F, 1))}) {
        Meadow meadow;
        meadow.sow_one(look);
        meadow.set("render.trample_recovery", "4");
        const Image standing = meadow.picture(facing());
        const gl::Trampler ball{{-0.2, 0.5, 0}, {-0.2, 0.5, 0}, 0.5F};
        meadow.frame.tramplers = {&ball, 1};
        const Image flat = meadow.picture(facing());
        EXPECT_LT(flat.top(), 48 + 20);
        EXPECT_GT(flat.centroid().x, 64 + 10);

        // The trail stays where it is while the focus moves on.
        meadow.frame.tramplers = {};
        std::vector<int> tops;
        for (int second = 1; second <= 3; ++second) {
            meadow.frame.time = second;
            meadow.frame.focus = {second * 5.3, second * 30.0, second * -3.1};
            tops.push_back(meadow.picture(facing()).top());
        }
        EXPECT_LT(tops[0], 48 + 20);
        EXPECT_GT(tops[2], tops[0] + 10);
        meadow.frame.time = 4.1;
        EXPECT_EQ(differing(standing, meadow.picture(facing())), 0);
    }
}

TEST_F(Trampling, SparesPlantsThatAreBesideBelowOrAboveItOrSetToIgnoreIt) {
    Meadow meadow;
    Look look = broad_blade();
    meadow.sow_one(look);
    const Image standing = meadow.picture(facing());
    const std::array<gl::Trampler, 3> misses{
        {{{-5, 0.3, 1}, {5, 0.3, 1}, 0.3F}, {{0, 2, 0}, {0, 3, 0}, 0.5F}, {{0, -2.1, 0}, {0, -1, 0}, 0.3F}}};
    meadow.frame.tramplers = misses;
    EXPECT_EQ(differing(standing, meadow.picture(facing())), 0);

    meadow.frame.time = 10;
    const gl::Trampler capsule{{-5, 0.3, 0.1}, {5, 0.3, 0.1}, 0.3F};
    meadow.frame.tramplers = {&capsule, 1};
    EXPECT_LT(meadow.picture(facing()).top(), 48 + 20);
    look.trample = 0;
    meadow.set_look(look);
    EXPECT_EQ(differing(standing, meadow.picture(facing())), 0);
}

TEST_F(Trampling, EachOfHundredsOfTramplersCounts) {
    Meadow meadow;
    meadow.sow(level_ground(24), {.density = 1, .jitter = 0}, broad_blade());
    std::vector<gl::Trampler> feet;
    for (int z = -12; z < 12; ++z) {
        for (int x = -12; x < 12; ++x) feet.push_back({{x + 0.4, 0.3, z + 0.5}, {x + 0.4, 1.5, z + 0.5}, 0.3F});
    }
    const gl::CameraView view = view_from({0, 0, 20}, {0, 0, 0}, flat_lens(2.4, {1024, 96}));
    const auto top = [&] { return meadow.picture(view, {}, {1024, 96}).top(); };
    meadow.frame.tramplers = std::span(feet).first(feet.size() - 1);
    EXPECT_GT(top(), 48 + 30);
    meadow.frame.tramplers = feet;
    EXPECT_LT(top(), 48 + 20);
}

TEST_F(Trampling, ABadFrameIsRefusedByName) {
    Meadow meadow;
    const std::array<gl::Trampler, 2> flat{{{}, {.radius = 0}}};
    const gl::Trampler nowhere{.to = {0, NAN, 0}};
    EXPECT_TRUE(refused(meadow.backend.update({.tramplers = flat}), "tramplers[1].radius"));
    EXPECT_TRUE(refused(meadow.backend.update({.tramplers = {&nowhere, 1}}), "tramplers[0]"));
    EXPECT_TRUE(refused(meadow.backend.update({.time = INFINITY}), "frame.time"));
    EXPECT_TRUE(refused(meadow.backend.update({.wind = {.strength = 3}}), "wind.strength"));
    EXPECT_TRUE(refused(meadow.backend.update({.ground = {.texture = 1, .size_x = 0}}), "frame.ground"));
}

/// The share of the pixels of `now` that, moved back by `scale` times their motion, land beside their own colour.
double share_led_back(const Image& now, const Image& motion, float scale, const Image& before) {
    int found = 0;
    for (int y = 0; y < now.height; ++y) {
        for (int x = 0; x < now.width; ++x) {
            if (now.at(x, y).w == 0) continue;
            const glm::vec2 step = glm::vec2(motion.at(x, y)) * glm::vec2(now.width, now.height) * scale;
            const glm::ivec2 from(
                glm::clamp(glm::vec2(x, y) + 0.5F - step, glm::vec2(1), glm::vec2(now.width - 2, now.height - 2)));
            found += std::ranges::any_of(before.crop(from.x - 1, from.y - 1, 3, 3).pixels, [&](const glm::vec4& then) {
                return glm::distance(then, now.at(x, y)) < 0.03F;
            });
        }
    }
    return found / now.covered();
}

TEST_F(MotionVectors, LeadBackToWhereEachPointWasThroughWindTramplingAndCameraMovement) {
    const gl::Trampler ball{{0.3, 0.8, 0}, {0.3, 0.8, 0}, 0.4F};
    const std::array<std::function<void(gl::Frame&, gl::CameraView&)>, 3> changes{
        [](gl::Frame& frame, gl::CameraView&) { frame.wind = steady_breeze; },
        [&](gl::Frame& frame, gl::CameraView&) { frame.tramplers = {&ball, 1}; },
        [](gl::Frame&, gl::CameraView& view) { view.pose.position = {0.4, 0.2, 3}; },
    };
    // A blade's colour says how far along it a point is, but for the shade that a gust or a tread gives all of it.
    Look blade = broad_blade();
    blade.root_colour = {0, 0, 0.5F};
    blade.tip_colour = {0.5F, 0, 0};
    Meadow meadow;
    meadow.sow_one({});
    const gl::DrawOptions hue{
        .shading = shading_of(meadow.backend, "vec4(fragment.albedo / dot(fragment.albedo, vec3(1.0)), 1.0)")};
    for (const Look& look : {blade, plain_look(panel(0.2F, 1))}) {
        meadow.set_look(look);
        for (const auto& change : changes) {
            meadow.frame = {.time = meadow.frame.time + 100, .wind = still_air};
            gl::CameraView view = facing();
            const Image before = meadow.picture(view, hue);
            change(meadow.frame, view);
            const Image motion = meadow.picture(view, {.pass = gl::Pass::motion});
            const Image now = meadow.picture(view, hue);
            EXPECT_GT(share_led_back(now, motion, 1, before), 0.97);
            EXPECT_LT(share_led_back(now, motion, 0, before), 0.8);
        }
    }
}

TEST_F(MotionVectors, AreZeroWhenOnlyTheJitterChanges) {
    Meadow meadow;
    meadow.sow_one(broad_blade());
    meadow.frame.wind = {};
    gl::CameraView view = facing();
    view.jitter = {0.01F, 0.02F};
    const Image motion = meadow.picture(view, {.pass = gl::Pass::motion});
    EXPECT_GT(motion.covered(), 50);
    EXPECT_LT(glm::length(glm::vec2(motion.mean())), 1e-5);

    view.previous.reset();
    ASSERT_TRUE(succeeded(meadow.backend.cull(meadow.camera, view)));
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, {.pass = gl::Pass::motion}), "CameraView::previous"));
}

}  // namespace
}  // namespace sward::testing
