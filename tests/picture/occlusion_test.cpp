// Culling by the host's depth, and for two eyes at once.
#include "picture/rig.hpp"

namespace sward::testing {
namespace {

using Occlusion = GpuTest;
using Stereo = GpuTest;

void sow_short_grass(Meadow& meadow) {
    Look look = even_blades();
    look.height = 0.4F;
    look.curve = 60;
    meadow.sow(level_ground(24), {.density = 6}, look);
    meadow.sow(level_ground(24), {.density = 0.2}, plain_look(panel(0.3F, 0.5F)));
    meadow.frame = {.time = 3, .wind = {.strength = 2}};
}

/// The window depth of a point that far ahead.
float depth_at(const gl::CameraView& view, float distance) {
    const gl::Matrix& m = view.pose.projection;
    const float z = (m[14] - m[10] * distance) / (m[15] - m[11] * distance);
    return view.depth.zero_to_one ? z : 0.5F * z + 0.5F;
}

/// The host's wall over the left of the picture, with a slit one pixel wide.
void draw_wall(float depth) {
    fill_depth(depth, Area{0, 0, 37, 96});
    fill_depth(depth, Area{38, 0, 61, 96});
}

struct Outcome {
    Image image;
    std::uint64_t drawn = 0;
};

/// `begin` readies the target, with the host's depth in it.
void expect_less_work_for_the_same_picture(Meadow& meadow, gl::CameraView view, const Target& target,
                                           const std::function<void()>& begin) {
    view.occluders.texture = target.depth_texture();
    const auto outcome = [&](const char* occlusion) {
        meadow.set("render.occlusion", occlusion);
        begin();
        meadow.draw(view);
        return Outcome{target.read(), meadow.stats().drawn};
    };
    const Outcome off = outcome("false");
    const Outcome on = outcome("true");
    EXPECT_GT(off.image.covered(), 100);
    EXPECT_EQ(differing(off.image, on.image), 0);
    EXPECT_LT(on.drawn, off.drawn * 9 / 10);
}

TEST_F(Occlusion, ChangesNoPixelInAnyDepthConventionWithEitherRasteriser) {
    Meadow meadow;
    sow_short_grass(meadow);
    const Target target;
    for (int flags = 0; flags < 12; ++flags) {
        SCOPED_TRACE(flags);
        meadow.set("render.rasteriser", flags % 3 == 0 ? "compute" : "hardware");
        const gl::DepthConvention depth{(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0, (flags & 8) != 0};
        // Each is a cut to another place.
        gl::CameraView view = view_from({flags * 0.3, 2, 10}, {-flags * 0.3, 0, 3}, {.span = 8, .depth = depth});
        view.jitter = {0.01F, -0.01F};
        expect_less_work_for_the_same_picture(meadow, view, target, [&] {
            target.begin(depth);
            draw_wall(depth_at(view, 5));
        });
    }
}

TEST_F(Occlusion, FollowsTheViewportDepthRangeClipOriginAndFormat) {
    Meadow meadow;
    sow_short_grass(meadow);
    gl::CameraView view = view_from({0, 2, 10}, {0, 0, 8});
    view.occluders.viewport = {9, 5, 110, 83};
    for (const TargetShape& shape : {TargetShape{.depth_format = DepthFormat::shorts}, TargetShape{.samples = 4}}) {
        const Target target(shape);
        expect_less_work_for_the_same_picture(meadow, view, target, [&] {
            target.begin();
            set_viewport({9, 5, 110, 83});
            set_depth_range(0.2F, 0.7F);
            set_origin(gl::ClipOrigin::upper_left);
            // Upside down, the far grass is at the bottom.
            const float wall = 0.2F + 0.5F * depth_at(view, 3);
            fill_depth(wall, Area{0, 0, 100, 50});
        });
    }
}

TEST_F(Occlusion, BadOccludersAreRefusedByName) {
    Meadow meadow;
    const Target target;
    gl::CameraView view = view_from({0, 2, 10}, {});
    const auto cull_with = [&](const gl::Occluders& occluders) {
        view.occluders = occluders;
        return meadow.backend.cull(meadow.camera, view);
    };
    EXPECT_TRUE(refused(cull_with({9999}), "occluders.texture is not a texture"));
    EXPECT_TRUE(refused(cull_with({target.depth_texture(), {1, 0, 128, 96}}), "occluders.viewport"));
    const std::uint32_t colours = make_colour_texture(1, 1, std::array{0U});
    EXPECT_TRUE(refused(cull_with({colours}), "holds no depth"));
    view.second_eye = {view.pose, {}};
    EXPECT_TRUE(refused(cull_with({target.depth_texture()}), "second_eye"));
}

TEST_F(Stereo, OneCullHoldsAllThatEitherEyeSees) {
    Meadow meadow;
    sow_short_grass(meadow);
    // Side by side, and then canted outwards with no far plane.
    for (const double cant : {0.0, 2.0}) {
        const Lens lens{.depth = {true, true, cant > 0}};
        gl::CameraView view = view_from({-1, 1.7, 6}, {-1 - cant, 0, 0}, lens);
        view.previous = view_from({-1.1, 1.7, 6}, {-1.1 - cant, 0, 0}, lens).pose;
        const gl::CameraView right = view_from({1, 1.7, 6}, {1 + cant, 0, 0}, lens);
        view.second_eye = {right.pose, right.pose};
        for (const bool second : {false, true}) {
            meadow.set("render.cull", "false");
            const Image everything = meadow.picture(view, {.second_eye = second});
            const std::uint64_t all = meadow.stats().drawn;
            meadow.set("render.cull", "true");
            EXPECT_EQ(differing(everything, meadow.picture(view, {.second_eye = second})), 0);
            EXPECT_LT(meadow.stats().drawn, all * 3 / 4);
        }
        const Image alone = meadow.picture(right);
        const Image paired = meadow.picture(view, {.second_eye = true});
        EXPECT_NEAR(paired.covered() / alone.covered(), 1, 0.15);
        EXPECT_LT(differing(alone, paired, 0.3F), differing(alone, meadow.picture(view), 0.3F) / 2);
        // Only the first eye has moved.
        EXPECT_GT(std::abs(meadow.picture(view, {.pass = gl::Pass::motion}).mean().x), 1e-3);
        EXPECT_NEAR(meadow.picture(view, {.pass = gl::Pass::motion, .second_eye = true}).mean().x, 0, 1e-5);
    }
}

TEST_F(Stereo, AMissingOrBadSecondEyeIsRefusedByName) {
    Meadow meadow;
    gl::CameraView view = view_from({0, 2, 10}, {});
    meadow.picture(view);
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, {.second_eye = true}), "CameraView::second_eye"));
    view.second_eye = {view.pose, view.pose};
    EXPECT_TRUE(refused(meadow.backend.cull(meadow.camera, view), "second_eye.previous"));
    view.second_eye = {{.view = {}}, {}};
    EXPECT_TRUE(refused(meadow.backend.cull(meadow.camera, view), "second_eye.pose.view"));
}

}  // namespace
}  // namespace sward::testing
