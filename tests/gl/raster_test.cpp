// The compute rasteriser, against the hardware's picture.
#include <algorithm>
#include <cmath>

#include "gl/driver.hpp"
#include "gl/rig.hpp"

namespace sward::testing {
namespace {

using Rasterisers = GlTest;
using Antialiasing = GlTest;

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

Look striped_card(std::uint32_t side = 32) {
    MeshTexture stripes{side, side, {}};
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const bool solid = i % side * 4 / side % 2 == 0;
        stripes.pixels.insert(stripes.pixels.end(), {255, static_cast<std::uint8_t>(i / side * 255 / side), 64,
                                                     solid ? std::uint8_t{255} : std::uint8_t{0}});
    }
    return plain_look(crossed_cards(stripes, 1, 1, 2));
}

void sow_blades_and_cards(Meadow& meadow) {
    Look blades = even_blades();
    blades.curve = 60;
    blades.detail_distance = 2;
    meadow.sow(level_ground(), {.density = 8}, blades);
    meadow.sow(level_ground(), {.density = 0.1}, striped_card());
    meadow.frame = {.time = 3, .wind = {}};
}

gl::CameraView over_the_meadow(const Lens& lens = {.depth = fine_depth}) {
    return view_from({0, 1.7, 6}, {0, 0, 0}, lens);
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

void draw_into_bound(Meadow& meadow, const gl::CameraView& view, const gl::DrawOptions& options = {}) {
    meadow.update();
    EXPECT_TRUE(succeeded(meadow.backend.cull(meadow.camera, view)));
    EXPECT_TRUE(succeeded(meadow.backend.draw(meadow.camera, options)));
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
            draw_into_bound(meadow, view);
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
    for (const TargetShape& shape : {TargetShape{.samples = 4}, TargetShape{.colour_format = GL_RGBA16F}}) {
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
    const Target target({.depth_format = GL_DEPTH24_STENCIL8});
    for (const GLenum origin : {GL_LOWER_LEFT, GL_UPPER_LEFT}) {
        const auto [hardware, compute] = from_each(meadow, [&] {
            target.begin(fine_depth);
            glEnable(GL_SCISSOR_TEST);
            glScissor(50, 0, 10, 96);
            constexpr GLint marked = 1;
            glClearBufferiv(GL_STENCIL, 0, &marked);
            glEnable(GL_STENCIL_TEST);
            glStencilFunc(GL_EQUAL, 0, 0xff);
            glScissor(5, 11, 101, 200);
            glViewport(-9, 7, 130, 83);
            glDepthRange(0.25, 0.5);
            glClipControl(origin, GL_ZERO_TO_ONE);
            draw_into_bound(meadow, over_the_meadow());
            glDisable(GL_SCISSOR_TEST);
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
    const Target map({.depth_format = GL_DEPTH_COMPONENT16});
    gl::Camera caster;
    const auto cast = [&](const char* rasteriser) {
        meadow.set("render.rasteriser", rasteriser);
        map.begin(lens.depth);
        EXPECT_TRUE(succeeded(meadow.backend.cull_shadow(caster, light, meadow.camera)));
        EXPECT_TRUE(succeeded(meadow.backend.draw(caster, {.pass = gl::Pass::depth})));
        return map.read_depth();
    };
    const Image plain = cast("compute");
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-1, -2);
    const Image offset = cast("compute");
    EXPECT_TRUE(alike(cast("hardware"), offset, 2e-3F));
    EXPECT_GT(differing(plain, offset, 2e-3F), 500);
    // The size of a unit is each driver's own.
    glPolygonOffset(0, -400);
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

TEST_F(Rasterisers, ComputeGivesTheSameBitsInBandsAndWithoutWideAtomics) {
    const auto picture_with = [](const gl::BackendOptions& options) {
        Meadow meadow(options);
        meadow.set("render.rasteriser", "compute");
        sow_blades_and_cards(meadow);
        const TargetShape shape{.width = 512, .height = 203, .samples = 4};
        const Image image = meadow.picture(over_the_meadow({.depth = fine_depth, .target = shape}), {}, shape);
        return std::pair{image, meadow.camera.stats().draw_calls};
    };
    const auto [whole, one] = picture_with(backend_options());
    Driver driver;
    driver.hidden_extension = "GL_NV_shader_atomic_int64";
    driver.storage_block_bytes = 9 << 20;
    const auto [banded, several] = picture_with(driver.options());
    EXPECT_EQ(one, 1U);
    EXPECT_GT(several, 1U);
    EXPECT_GT(whole.covered(), 5000);
    EXPECT_EQ(differing(whole, banded), 0);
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
    gl::Backend& backend = meadow.backend;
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

TEST_F(Rasterisers, AutoKeepsToTheHardwareWhenComputeHasNoMemory) {
    Driver driver;
    Meadow meadow(driver.options());
    meadow.set("render.rasteriser", "auto");
    meadow.sow(level_ground(), {.density = 100}, even_blades());
    const gl::CameraView view = view_from({0, 9, 0}, {0, 0, 0}, flat_lens(16));
    const Target target({16, 12});
    for (int frame = 0; frame < 8; ++frame) {
        target.begin(view.depth);
        meadow.update();
        ASSERT_TRUE(succeeded(meadow.backend.cull(meadow.camera, view)));
        driver.out_of_memory = [] { return true; };
        ASSERT_TRUE(succeeded(meadow.backend.draw(meadow.camera)));
        driver.out_of_memory = {};
        EXPECT_GT(target.read().covered(), 0);
        EXPECT_GT(meadow.stats().drawn, 20'000U);
        EXPECT_EQ(meadow.stats().rasteriser, gl::Rasteriser::hardware);
    }
}

TEST_F(Rasterisers, ComputeLeavesAPolygonOffsetOnForAHostThatWaivesRestoring) {
    gl::BackendOptions options = backend_options();
    options.restore_state = false;
    options.settings.rasteriser = gl::Rasteriser::compute;
    Meadow meadow(options);
    sow_blades_and_cards(meadow);
    meadow.update();
    const gl::CameraView light = view_from({3, 4, 0}, {}, flat_lens(3));
    const Target map;
    map.begin(light.depth);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-1, -2);
    gl::Camera caster;
    ASSERT_TRUE(succeeded(meadow.backend.cull(meadow.camera, over_the_meadow())));
    ASSERT_TRUE(succeeded(meadow.backend.cull_shadow(caster, light, meadow.camera)));
    ASSERT_TRUE(succeeded(meadow.backend.draw(caster, {.pass = gl::Pass::depth})));
    EXPECT_GT(map.read_depth().covered(), 0);
    EXPECT_EQ(glIsEnabled(GL_POLYGON_OFFSET_FILL), GL_TRUE);
}

TEST_F(Antialiasing, BlendsOverAMeshThatStaysOnTheHardware) {
    Meadow meadow;
    meadow.set("render.rasteriser", "compute");
    meadow.sow(level_ground(2, {0, 0, 2}), {.density = 10}, even_blades());
    Mesh wall = panel(8, 2);
    std::vector<MeshPart>& parts = wall.levels[0].parts;
    for (int i = 0; i < 512; ++i) parts[0].indices.insert(parts[0].indices.end(), {0, 0, 0});
    meadow.sow(level_ground(1, {0.5, 0, -2}), {.density = 4, .random_yaw = false}, plain_look(wall));
    const Image image = meadow.picture(view_from({0, 0.5, 5}, {0, 0.5, 0}, flat_lens(0.8)), {.antialias = true});
    EXPECT_EQ(meadow.camera.stats().draw_calls, 2U);
    EXPECT_EQ(image.covered(), image.pixels.size());
}

TEST_F(Antialiasing, MatchesMultisamplingOnASingleSampledTargetAndLeavesBlendingAsItWas) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.set("render.rasteriser", "compute");
    const Image multisampled = meadow.picture(over_the_meadow(), {.alpha_to_coverage = true}, {.samples = 4});
    glBlendFunc(GL_DST_COLOR, GL_ZERO);
    glBlendEquation(GL_MAX);
    meadow.set("render.rasteriser", "auto");
    const Image smooth = meadow.picture(over_the_meadow(), {.antialias = true});
    EXPECT_NEAR(smooth.covered() / multisampled.covered(), 1, 0.01);
    EXPECT_NEAR(smooth.mean().y / multisampled.mean().y, 1, 0.03);
    EXPECT_GT(std::ranges::count_if(smooth.pixels, [](const glm::vec4& pixel) { return pixel.w > 0 && pixel.w < 1; }),
              1000);
    std::array<GLint, 2> blending{};
    glGetIntegerv(GL_BLEND_SRC_RGB, blending.data());
    glGetIntegerv(GL_BLEND_EQUATION_RGB, &blending[1]);
    EXPECT_EQ(blending, (std::array<GLint, 2>{GL_DST_COLOR, GL_MAX}));
    EXPECT_EQ(glIsEnabled(GL_BLEND), GL_FALSE);
}

TEST_F(Antialiasing, BlendsOverTheHostsPictureAndNotOverWhatItHides) {
    Meadow meadow;
    meadow.set("render.rasteriser", "compute");
    Look thin = even_blades();
    thin.width = 0.01F;
    meadow.sow(level_ground(2, {0, 0, 2}), {.density = 10}, thin);
    meadow.sow(level_ground(1, {0.5, 0, -2}), {.density = 16, .random_yaw = false}, plain_look(panel(8, 2, {1, 0, 0})));
    const Target target({.colour_format = GL_RGBA16F});
    target.begin(fine_depth);
    // A blue wall at z = 0, between the blades and the red panels.
    const std::array<float, 5> wall{0, 0, 1, 1, 195.0F / 210};
    glClearBufferfv(GL_COLOR, 0, wall.data());
    glClearBufferfv(GL_DEPTH, 0, &wall[4]);
    gl::DrawOptions options = unlit(meadow.backend);
    options.antialias = true;
    draw_into_bound(meadow, view_from({0, 0.5, 5}, {0, 0.5, 0}, flat_lens(1.5)), options);
    int blended = 0;
    for (const glm::vec4& pixel : target.read().pixels) {
        ASSERT_LE(pixel.x, pixel.y);
        ASSERT_NEAR(pixel.w, 1, 1e-3);
        blended += static_cast<int>(pixel.z > 0.2F && pixel.z < 0.9F);
    }
    EXPECT_GT(blended, 300);
}

TEST_F(Antialiasing, AveragesAGBufferWithoutBlendingIt) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.set("render.rasteriser", "compute");
    const gl::Shading two = value_of(meadow.backend.add_shading(R"(
        layout(location = 0) out vec4 albedo;
        layout(location = 1) out vec2 marks;
        void sward_shade(SwardFragment fragment) { albedo = vec4(fragment.albedo, 1.0); marks = vec2(3.0, 5.0); })"));
    const Image plain = meadow.picture(over_the_meadow(), {.shading = two}, {.outputs = 2});
    const Target target({.outputs = 2});
    target.begin(fine_depth);
    draw_into_bound(meadow, over_the_meadow(), {.shading = two, .antialias = true});
    EXPECT_NEAR(target.read().covered() / plain.covered(), 1, 0.05);
    EXPECT_GT(differing(plain, target.read(), 0.01F), 500);
    for (const glm::vec4& pixel : target.read(1).pixels) ASSERT_TRUE(pixel.y == 0 || std::abs(pixel.y - 5) < 1e-5F);
}

TEST_F(Antialiasing, IsRefusedByNameWhereItCannotWork) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.set("render.rasteriser", "hardware");
    const Target target;
    target.begin(fine_depth);
    draw_into_bound(meadow, over_the_meadow());
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, {.antialias = true}), "render.rasteriser"));
    meadow.set("render.rasteriser", "compute");
    EXPECT_TRUE(
        refused(meadow.backend.draw(meadow.camera, {.after_depth_pass = true, .antialias = true}), "depth pass"));
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, 0, 0);
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, {.antialias = true}), "framebuffer's depth"));
}

}  // namespace
}  // namespace sward::testing
