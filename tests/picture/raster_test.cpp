// The compute rasteriser, against the hardware's picture.
#include <algorithm>
#include <cmath>

#include "picture/mixed_meadow.hpp"

namespace sward::testing {
namespace {

using Rasterisers = GpuTest;

/// The stated tolerance: this share of the pixels may differ by more than this much in some channel.
constexpr double stray_share = 0.02;
constexpr float stray_colour = 0.02F;

::testing::AssertionResult alike(const Image& hardware, const Image& compute, float tolerance = stray_colour) {
    const int strays = differing(hardware, compute, tolerance);
    const bool close = strays <= stray_share * static_cast<double>(hardware.pixels.size());
    return ::testing::AssertionResult(close && hardware.covered() > 0 &&
                                      std::abs(compute.covered() / hardware.covered() - 1) < 0.01)
           << strays << " pixels differ; covered " << hardware.covered() << " and " << compute.covered();
}

/// From the hardware, then from compute.
template <class Draw>
auto from_each(Meadow& meadow, const Draw& draw) {
    meadow.set("render.rasteriser", "hardware");
    auto hardware = draw();
    EXPECT_EQ(meadow.camera.stats().rasteriser, gl::Rasteriser::hardware);
    meadow.set("render.rasteriser", "compute");
    auto compute = draw();
    EXPECT_EQ(meadow.camera.stats().rasteriser, gl::Rasteriser::compute);
    return std::array{std::move(hardware), std::move(compute)};
}

TEST_F(Rasterisers, AgreeOnColourAndDepthInEveryDepthConvention) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    for (int flags = 0; flags < 12; ++flags) {
        const gl::DepthConvention depth{(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0, (flags & 8) != 0};
        // Both planes cut through the grass.
        const gl::CameraView view = over_the_meadow({.near_plane = 2.5, .far_plane = 8, .depth = depth});
        const Target target;
        const auto [hardware, compute] = from_each(meadow, [&] {
            target.begin(depth);
            meadow.draw(view);
            return std::pair{target.read(), target.read_depth()};
        });
        EXPECT_TRUE(alike(hardware.first, compute.first)) << flags;
        EXPECT_TRUE(alike(hardware.second, compute.second, 1e-3F)) << flags;
    }
}

TEST_F(Rasterisers, AgreeOnMultisampledAndHalfFloatTargetsAndOnMotion) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    gl::CameraView view = over_the_meadow();
    view.previous = view_from({0.2, 1.7, 6}, {0, 0, 0}, {.depth = fine_depth}).pose;
    view.jitter = {0.004F, -0.007F};
    for (const TargetShape& shape : {TargetShape{.samples = 4}, TargetShape{.colour_format = ColourFormat::halves}}) {
        const auto colours = from_each(meadow, [&] { return meadow.picture(view, {}, shape); });
        // Drivers differ in where they put a centroid.
        EXPECT_TRUE(alike(colours[0], colours[1], shape.samples > 0 ? 0.1F : stray_colour)) << shape.samples;
        const auto motions = from_each(meadow, [&] { return meadow.picture(view, {.pass = gl::Pass::motion}, shape); });
        EXPECT_TRUE(alike(motions[0], motions[1], 1e-3F)) << shape.samples;
    }
}

TEST_F(Rasterisers, KeepToTheViewportScissorStencilDepthRangeAndClipOrigin) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    const Target target({.depth_format = DepthFormat::with_stencil});
    for (const auto origin : {gl::ClipOrigin::lower_left, gl::ClipOrigin::upper_left}) {
        const auto [hardware, compute] = from_each(meadow, [&] {
            target.begin(fine_depth);
            stencil_out({50, 0, 10, 96});
            set_scissor(Area{5, 11, 101, 200});
            set_viewport({-9, 7, 130, 83});
            set_depth_range(0.25F, 0.5F);
            set_origin(origin);
            meadow.draw(over_the_meadow());
            set_scissor({});
            return std::pair{target.read(), target.read_depth()};
        });
        EXPECT_TRUE(alike(hardware.first, compute.first));
        EXPECT_TRUE(alike(hardware.second, compute.second, 1e-4F));
        EXPECT_EQ(compute.first.crop(50, 0, 10, 96).covered(), 0);
        EXPECT_EQ(compute.first.crop(5, 11, 101, 79).covered(), compute.first.covered());
    }
}

TEST_F(Rasterisers, AgreeOnShadowMapsWithAPolygonOffset) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.picture(over_the_meadow());
    // Its near plane cuts through the grass, which is flattened onto it.
    const Lens lens{.span = 5, .near_plane = 4.5, .far_plane = 12, .depth = {true, true, false, true}};
    const gl::CameraView light = view_from({3, 4, 0}, {}, lens);
    const Target map({.depth_format = DepthFormat::shorts});
    gl::Camera caster;
    const auto cast = [&](const char* rasteriser) {
        meadow.set("render.rasteriser", rasteriser);
        map.begin(lens.depth);
        EXPECT_TRUE(succeeded(meadow.backend.cull_shadow(caster, light, meadow.camera)));
        EXPECT_TRUE(succeeded(meadow.backend.draw(caster, {.pass = gl::Pass::depth})));
        return map.read_depth();
    };
    const Image plain = cast("compute");
    set_depth_bias(-1, -2);
    const Image offset = cast("compute");
    EXPECT_TRUE(alike(cast("hardware"), offset, 2e-3F));
    EXPECT_GT(differing(plain, offset, 2e-3F), 500);
    // The size of a unit is each driver's own.
    set_depth_bias(0, -400);
    EXPECT_GT(differing(plain, cast("compute"), 5e-3F), 500);
}

TEST_F(Rasterisers, DrawBladesThatPassBehindTheEye) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.06F;
    look.lean = 50;
    meadow.sow(level_ground(2), {.density = 25}, look);
    for (const Vec3d& towards : {Vec3d{0, 0.3, -1}, Vec3d{0.1, 2, 0}, Vec3d{0.1, -2, 0}}) {
        const gl::CameraView view =
            view_from({0, 0.3, 0}, towards, {.field_of_view = 110, .near_plane = 0.02, .depth = fine_depth});
        const auto [hardware, compute] = from_each(meadow, [&] { return meadow.picture(view); });
        EXPECT_GT(hardware.covered(), 1000);
        EXPECT_TRUE(alike(hardware, compute));
    }
}

TEST_F(Rasterisers, LeaveNoCrackBetweenTriangles) {
    Meadow meadow;
    meadow.set("render.rasteriser", "compute");
    Look look = even_blades();
    look.width = 0.5F;
    meadow.sow_one(look);
    // From in front of an upright blade, its edges are level, and some lie exactly on a row of samples.
    for (int step = 0; step < 24; ++step) {
        const double height = 0.5 + step * 0.0013;
        const Image image =
            meadow.picture(view_from({step % 3 * 0.2, height, 1.2}, {0, height, 0}, step < 12 ? flat_lens(1) : Lens{}));
        ASSERT_GT(image.covered(), 500);
        for (int y = 1; y < image.height - 1; ++y) {
            for (int x = 1; x < image.width - 1; ++x) {
                const bool enclosed =
                    image.at(x, y - 1).w * image.at(x, y + 1).w + image.at(x - 1, y).w * image.at(x + 1, y).w > 0;
                ASSERT_FALSE(enclosed && image.at(x, y).w == 0) << x << ", " << y << " at step " << step;
            }
        }
    }
}

TEST_F(Rasterisers, EachGiveTheSamePictureEveryTimeThoughDepthsTie) {
    Meadow meadow;
    // All its panels in a row are in one plane, and differ in colour.
    Look look = plain_look(panel(2, 1));
    look.colour_variation = 1;
    meadow.sow(level_ground(), {.density = 16, .jitter = 0, .random_yaw = false}, look);
    const gl::CameraView view = view_from({0, 0.5, 9}, {0, 0.5, 0}, flat_lens(3));
    const auto first = from_each(meadow, [&] { return meadow.picture(view); });
    EXPECT_TRUE(alike(first[0], first[1]));
    for (int round = 0; round < 3; ++round) {
        const auto again = from_each(meadow, [&] { return meadow.picture(view); });
        EXPECT_EQ(differing(first[0], again[0]), 0);
        EXPECT_EQ(differing(first[1], again[1]), 0);
    }
}

TEST_F(Rasterisers, AMeshWithALargeTextureStaysOnTheHardwareAmongComputedBlades) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.sow(level_ground(), {.density = 0.2}, striped_card(1280));
    const auto [hardware, compute] = from_each(meadow, [&] { return meadow.picture(over_the_meadow()); });
    EXPECT_TRUE(alike(hardware, compute));
    EXPECT_EQ(meadow.camera.stats().draw_calls, 2U);
}

TEST_F(Rasterisers, ShadingThatNeedsAFragmentShaderKeepsEveryPassOnTheHardwareUnlessItOptsIn) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.set("render.rasteriser", "compute");
    Backend& backend = meadow.backend;
    const char* left_half = R"(
        out vec4 colour;
        void sward_shade(SwardFragment fragment) {
            if (gl_FragCoord.x > 64.0) discard;
            colour = vec4(fragment.albedo + 0.001 * fwidth(fragment.albedo), 1.0);
        })";
    const gl::Shading exact = value_of(backend.add_shading(left_half));
    meadow.picture(over_the_meadow(), {.pass = gl::Pass::depth});
    EXPECT_EQ(meadow.camera.stats().rasteriser, gl::Rasteriser::hardware);
    EXPECT_EQ(backend.stats().rasteriser, gl::Rasteriser::hardware);
    const Image hardware = meadow.picture(over_the_meadow(), {.shading = exact});
    const Target target;
    target.begin(fine_depth);
    EXPECT_TRUE(refused(backend.draw(meadow.camera, {.shading = exact, .antialias = true}), "uses discard"));
    backend.remove_shading(exact);

    const gl::Shading approximate = value_of(backend.add_shading_with(left_half, {.approximate = true}));
    EXPECT_TRUE(alike(hardware, meadow.picture(over_the_meadow(), {.shading = approximate})));
    EXPECT_EQ(meadow.camera.stats().rasteriser, gl::Rasteriser::compute);
    EXPECT_TRUE(
        refused(backend.add_shading_with("out vec4 c; void sward_shade(SwardFragment f) { c = vec4(gl_FrontFacing); }",
                                         {.approximate = true}),
                "gl_FrontFacing"));
}

TEST_F(Rasterisers, AutoTimesBothOnceThereIsEnoughGrassAndSaysWhatItChose) {
    Meadow meadow;
    meadow.set("render.rasteriser", "auto");
    meadow.sow(level_ground(), {.density = 100}, even_blades());
    const gl::CameraView view = view_from({0, 9, 0}, {0, 0, 0}, flat_lens(16));
    int computed = 0;
    for (int frame = 0; frame < 20; ++frame) {
        meadow.picture(view, {.pass = gl::Pass::depth}, {16, 12});
        computed += static_cast<int>(meadow.stats().rasteriser == gl::Rasteriser::compute);
    }
    const gl::BackendStats stats = meadow.backend.stats();
    EXPECT_GE(computed, 8);
    EXPECT_LE(computed, 13);
    EXPECT_GT(stats.trial_compute_ms, 0);
    EXPECT_EQ(meadow.stats().rasteriser, stats.rasteriser);

    meadow.set("render.rasteriser", "hardware");
    EXPECT_GT(stats.rasteriser_bytes, 0U);
    for (int frame = 0; frame < 60; ++frame) meadow.update();
    EXPECT_EQ(meadow.backend.stats().rasteriser_bytes, 0U);
}

TEST_F(Rasterisers, AShadingThatIsAddedInMidFrameStillMatchesTheDepthPrePass) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.set("render.rasteriser", "compute");
    Backend& backend = meadow.backend;
    const char* text = "out vec4 c; void sward_shade(SwardFragment f) { c = vec4(f.albedo, gl_FrontFacing || true); }";
    for (const Lens& lens : {Lens{}, Lens{.depth = fine_depth}, flat_lens(4)}) {
        for (const bool before_depth_pass : {true, false}) {
            const Target target;
            target.begin(lens.depth);
            meadow.update();
            ASSERT_TRUE(succeeded(backend.cull(meadow.camera, over_the_meadow(lens))));
            gl::Shading shading = before_depth_pass ? value_of(backend.add_shading(text)) : gl::Shading{};
            ASSERT_TRUE(succeeded(backend.draw(meadow.camera, {.pass = gl::Pass::depth})));
            EXPECT_EQ(meadow.camera.stats().rasteriser == gl::Rasteriser::hardware, before_depth_pass);
            if (!before_depth_pass) shading = value_of(backend.add_shading(text));
            ASSERT_TRUE(succeeded(backend.draw(meadow.camera, {.shading = shading, .after_depth_pass = true})));
            const Image drawn = target.read();
            EXPECT_TRUE(alike(meadow.picture(over_the_meadow(lens), {.shading = shading}), drawn));
            backend.remove_shading(shading);
        }
    }
}

TEST_F(Rasterisers, ComputeDrawsWhatItsQueueOfSlicesHasNoRoomFor) {
    Meadow meadow;
    const TargetShape shape{.width = 112, .height = 300};
    // Each row of their triangles is a slice: 1,000 panels make more than the queue's 524,288. The last comes after
    // them.
    meadow.grid = {.cell_size = 1};
    meadow.sow(level_ground(1, {-9.5, 0, 0.5}), {.density = 1000, .random_yaw = false}, plain_look(panel(14, 100)));
    meadow.sow(level_ground(1, {9.5, 0, -20.5}), {.density = 1, .random_yaw = false}, plain_look(panel(14, 100)));
    const gl::CameraView view = view_from({0, 50, 5}, {0, 50, 0}, flat_lens(100, shape));
    const gl::DrawOptions albedo = unlit(meadow.backend);
    const auto [hardware, compute] = from_each(meadow, [&] { return meadow.picture(view, albedo, shape); });
    EXPECT_GT(meadow.stats().triangles * 300, 524'288U);
    EXPECT_GT(compute.crop(56, 0, 56, 300).covered(), 40 * 300);
    EXPECT_TRUE(alike(hardware, compute));
}

TEST_F(Rasterisers, ComputeKeepsNoSamplesForTheViewportOutsideTheFramebuffer) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    const Target target({.samples = 4});
    const auto [hardware, compute] = from_each(meadow, [&] {
        target.begin(fine_depth);
        set_viewport({-2000, -2000, 4096, 4096});
        meadow.draw(over_the_meadow());
        return target.read();
    });
    EXPECT_TRUE(alike(hardware, compute, 0.1F));
    EXPECT_EQ(meadow.camera.stats().draw_calls, 1U);
    EXPECT_LT(meadow.backend.stats().rasteriser_bytes, 12U << 20);
}

}  // namespace
}  // namespace sward::testing
