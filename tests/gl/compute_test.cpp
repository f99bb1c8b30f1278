// The compute rasteriser, where the OpenGL driver or the host's state matters.
#include "gl/driver.hpp"
#include "picture/mixed_meadow.hpp"

namespace sward::testing {
namespace {

using ComputeInOpenGl = GpuTest;

bool has_extension(std::string_view name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
        if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i))) return true;
    }
    return false;
}

TEST_F(ComputeInOpenGl, AntialiasingGivesTheSamePictureInBandsInAnOffsetViewportAndOverALayer) {
    constexpr int width = 640;
    constexpr int height = 480;
    const auto picture_with = [](const BackendOptions& options, int margin, bool layered) {
        Meadow meadow(options);
        meadow.set("render.rasteriser", "compute");
        sow_blades_and_cards(meadow);
        const Target target({.width = width + margin, .height = height + margin, .layers = layered ? 2 : 0});
        target.begin(fine_depth);
        // The layer that is not drawn into would hide everything.
        if (layered) fill_depth(1);
        if (layered) target.begin(fine_depth, 1);
        set_viewport({margin, margin, width, height});
        meadow.draw(over_the_meadow(), {.antialias = true});
        return std::pair{target.read().crop(margin, margin, width, height), meadow.camera.stats().draw_calls};
    };
    const auto [plain, one] = picture_with(backend_options(), 0, false);
    Driver driver;
    driver.storage_block_bytes = 9 << 20;
    const auto [awkward, several] = picture_with(driver.options(), 13, true);
    EXPECT_GT(several, one);
    EXPECT_GT(plain.covered(), 50'000);
    // The cards' dither follows the window's pixels.
    EXPECT_LT(differing(plain, awkward, 0.02F), width * height / 200);
}

TEST_F(ComputeInOpenGl, AntialiasingLeavesBlendingAsItWasAndNeedsADepthTexture) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.set("render.rasteriser", "compute");
    const Target target;
    target.begin(fine_depth);
    glBlendFunc(GL_DST_COLOR, GL_ZERO);
    glBlendEquation(GL_MAX);
    meadow.draw(over_the_meadow(), {.antialias = true});
    EXPECT_GT(target.read().covered(), 2000);
    std::array<GLint, 2> blending{};
    glGetIntegerv(GL_BLEND_SRC_RGB, blending.data());
    glGetIntegerv(GL_BLEND_EQUATION_RGB, &blending[1]);
    EXPECT_EQ(blending, (std::array<GLint, 2>{GL_DST_COLOR, GL_MAX}));
    EXPECT_EQ(glIsEnabled(GL_BLEND), GL_FALSE);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, 0, 0);
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, {.antialias = true}), "framebuffer's depth"));
}

TEST_F(ComputeInOpenGl, GivesTheSameBitsInBandsAndWithoutWideAtomics) {
    const auto picture_with = [](const BackendOptions& options) {
        Meadow meadow(options);
        meadow.set("render.rasteriser", "compute");
        sow_blades_and_cards(meadow);
        const TargetShape shape{.width = 512, .height = 203, .samples = 4};
        const Image image = meadow.picture(over_the_meadow({.depth = fine_depth, .target = shape}), {}, shape);
        return std::pair{image, meadow.camera.stats().draw_calls};
    };
    if (context->renderer().starts_with("zink")) {
        ASSERT_TRUE(has_extension("GL_NV_shader_atomic_int64")) << "no driver would test the wide atomics";
    }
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

TEST_F(ComputeInOpenGl, AutoKeepsToTheHardwareWhenComputeHasNoMemory) {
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

TEST_F(ComputeInOpenGl, LeavesAPolygonOffsetOnForAHostThatWaivesRestoring) {
    BackendOptions options = backend_options();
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

}  // namespace
}  // namespace sward::testing
