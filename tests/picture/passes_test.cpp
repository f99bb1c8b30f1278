#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "picture/mixed_meadow.hpp"

namespace sward::testing {
namespace {

using Passes = GpuTest;
using HostGlsl = GpuTest;

Look disc_card() {
    MeshTexture disc{32, 32, {}};
    for (int y = -16; y < 16; ++y) {
        for (int x = -16; x < 16; ++x) {
            const double alpha = std::clamp(14.5 - std::hypot(x + 0.5, y + 0.5), 0.0, 1.0);
            disc.pixels.insert(disc.pixels.end(), {255, 64, 64, static_cast<std::uint8_t>(255 * alpha)});
        }
    }
    Look look = plain_look(crossed_cards(disc, 1, 1, 1));
    look.detail_distance = 4;
    return look;
}

void sow_windy_mixture(Meadow& meadow) { sow_blades_and_cards(meadow, disc_card(), 0.4); }

int partly_covered(const Image& image) {
    return static_cast<int>(std::count_if(image.pixels.begin(), image.pixels.end(),
                                          [](const glm::vec4& pixel) { return pixel.w > 0 && pixel.w < 0.99F; }));
}

TEST_F(Passes, AllWriteTheSameDepthToTheBit) {
    Meadow meadow;
    sow_windy_mixture(meadow);
    gl::CameraView view = over_the_meadow();
    view.previous = view.pose;
    view.jitter = {0.003F, 0.007F};
    meadow.update();
    ASSERT_TRUE(succeeded(meadow.backend.cull(meadow.camera, view)));
    const Target target;
    const auto depth_after = [&](const gl::DrawOptions& options) {
        target.begin(fine_depth);
        EXPECT_TRUE(succeeded(meadow.backend.draw(meadow.camera, options)));
        return target.read_depth();
    };
    const Image depth = depth_after({.pass = gl::Pass::depth});
    EXPECT_GT(depth.covered(), 10);
    EXPECT_EQ(target.read().covered(), 0) << "the depth pass writes no colour";
    EXPECT_EQ(differing(depth, depth_after({})), 0);
    EXPECT_EQ(differing(depth, depth_after({.pass = gl::Pass::motion})), 0);
    EXPECT_EQ(differing(depth, depth_after(unlit(meadow.backend))), 0);
}

TEST_F(Passes, ColourAfterADepthPrePassEqualsColourAlone) {
    Meadow meadow;
    sow_windy_mixture(meadow);
    Backend& backend = meadow.backend;
    const gl::Camera& camera = meadow.camera;
    for (const int samples : {0, 4}) {
        const bool msaa = samples > 0;
        const gl::CameraView view = over_the_meadow();
        const Image alone = meadow.picture(view, {.alpha_to_coverage = msaa}, {.samples = samples});
        const Target target({.samples = samples});
        target.begin(fine_depth);
        Status status = backend.draw(camera, {.pass = gl::Pass::depth, .alpha_to_coverage = msaa});
        if (status) status = backend.draw(camera, {.after_depth_pass = true, .alpha_to_coverage = msaa});
        ASSERT_TRUE(succeeded(status));
        EXPECT_GT(alone.covered(), 2000);
        const Image after = target.read();
        EXPECT_EQ(after.covered(), alone.covered()) << samples << " samples";
        // llvmpipe shades at the centroid of the samples that pass the depth test, and fewer pass after a pre-pass.
        EXPECT_EQ(differing(alone, after, msaa ? 0.1F : 0), 0) << samples << " samples";
    }
}

TEST_F(Passes, MotionIsInTheTargetsTextureCoordinatesUnderEitherClipOrigin) {
    Meadow meadow;
    meadow.sow_one(plain_look(panel(1, 1)));
    const gl::CameraView view = view_from({0, 0.5, 2}, {0, 0.5, 0}, flat_lens(3));
    const gl::CameraView before = view_from({0.25, 1, 2}, {0.25, 1, 0}, flat_lens(3));
    const Target target;
    for (const auto origin : {gl::ClipOrigin::lower_left, gl::ClipOrigin::upper_left}) {
        const auto motion_of = [&](gl::CameraView seen) {
            seen.previous = before.pose;
            target.begin(fine_depth);
            set_origin(origin);
            meadow.draw(seen, {.pass = gl::Pass::motion});
            return target.read();
        };
        const Image now = motion_of(view);
        const glm::vec2 moved = (now.centroid() - motion_of(before).centroid()) / glm::vec2(128, 96);
        EXPECT_GT(std::abs(moved.y), 0.1);
        EXPECT_LT(glm::distance(glm::vec2(now.mean()), moved), 0.01);
    }
}

TEST_F(Passes, AlphaToCoverageSmoothsCutOutsAndKeepsTheirArea) {
    Meadow meadow;
    meadow.sow_one(disc_card());
    const gl::CameraView view = view_from({1, 0.5, 2}, {0, 0.5, 0});
    const Image plain = meadow.picture(view);
    const Image smooth = meadow.picture(view, {.alpha_to_coverage = true}, {.samples = 4});
    EXPECT_EQ(partly_covered(plain), 0);
    EXPECT_EQ(partly_covered(meadow.picture(view, {}, {.samples = 4})), 0);
    EXPECT_GT(partly_covered(smooth), 20);
    EXPECT_NEAR(smooth.covered() / plain.covered(), 1, 0.1);
}

TEST_F(Passes, MultisamplingSmoothsBladesWithoutBrightSpecks) {
    Meadow meadow;
    Look look = even_blades();
    look.width = 0.005F;
    look.curve = 60;
    meadow.sow(level_ground(), {.density = 10}, look);
    const gl::CameraView view = view_from({0, 1.7, 6}, {0, 0, 0});
    const Image plain = meadow.picture(view);
    const Image smooth = meadow.picture(view, {.alpha_to_coverage = true}, {.samples = 4});
    EXPECT_GT(partly_covered(smooth), 1000);
    EXPECT_NEAR(smooth.covered() / plain.covered(), 1, 0.1);
    EXPECT_NEAR(smooth.mean().y / plain.mean().y, 1, 0.1);
    const auto greenest = [](const Image& image) {
        float most = 0;
        for (const glm::vec4& pixel : image.pixels) most = std::max(most, pixel.y);
        return most;
    };
    EXPECT_LT(greenest(smooth), 1.2 * greenest(plain));
}

TEST_F(HostGlsl, WritesAGBuffer) {
    Meadow meadow;
    sow_windy_mixture(meadow);
    Backend& backend = meadow.backend;
    const gl::Camera& camera = meadow.camera;
    gl::CameraView view = over_the_meadow();
    view.previous = view_from({0.1, 1.7, 6}, {0, 0, 0}, {.depth = fine_depth}).pose;
    const Image motion = meadow.picture(view, {.pass = gl::Pass::motion});
    const Target g_buffer({.outputs = 4});
    g_buffer.begin(fine_depth);

    const Result<gl::Shading> deferred = backend.add_shading(R"(
        layout(location = 0) out vec4 albedo;
        layout(location = 1) out vec4 normal_roughness;
        layout(location = 2) out vec4 position_occlusion;
        layout(location = 3) out vec4 motion_translucency;

        void sward_shade(SwardFragment fragment) {
            albedo = vec4(fragment.albedo, fragment.alpha);
            normal_roughness = vec4(fragment.normal, fragment.roughness);
            position_occlusion = vec4(fragment.position, fragment.occlusion);
            motion_translucency = vec4(fragment.motion, fragment.translucency, 1.0);
        })");
    const Status status = deferred ? backend.draw(camera, {.shading = *deferred}) : deferred.error();
    ASSERT_TRUE(succeeded(status));

    const std::array outputs{g_buffer.read(0), g_buffer.read(1), g_buffer.read(2), g_buffer.read(3)};
    const Image depth = g_buffer.read_depth();
    EXPECT_EQ(outputs[0].covered(), motion.covered());
    for (std::size_t i = 0; i < motion.pixels.size(); ++i) {
        if (outputs[0].pixels[i].w == 0) continue;
        ASSERT_NEAR(glm::length(glm::vec3(outputs[1].pixels[i])), 1, 1e-3);
        ASSERT_GT(outputs[1].pixels[i].w, 0);
        const glm::vec3 position = outputs[2].pixels[i];
        const double ahead = glm::dot(position, glm::normalize(glm::vec3(0, -1.7, -6)));
        ASSERT_NEAR(0.1 * (500 / ahead - 1) / (500 - 0.1), depth.pixels[i].x, 1e-3);
        ASSERT_LT(glm::distance(glm::vec2(outputs[3].pixels[i]), glm::vec2(motion.pixels[i])), 1e-3);
    }
}

TEST_F(HostGlsl, MovesRootsAndBendsPlants) {
    Meadow meadow;
    Backend& backend = meadow.backend;
    meadow.sow_one(broad_blade());
    // The plant's own place is far below the picture.
    const gl::CameraView view = view_from({0, 5, 3}, {0, 5, 0}, flat_lens(2.4));
    EXPECT_EQ(meadow.picture(view).covered(), 0);

    const char* hooks = R"(
        vec3 sward_host_root(SwardPlant plant) { return plant.root + vec3(0.0, 5.0, 0.0); }
        vec2 sward_host_bend(SwardPlant plant, vec2 sway) { return sway + vec2(1.0 - plant.stiffness, 0.0); }
    )";
    ASSERT_TRUE(succeeded(backend.set_plant_hooks(hooks, 5)));
    const Image image = meadow.picture(view);
    EXPECT_GT(image.centroid().x, 64 + 3);
    EXPECT_NEAR(image.centroid().y, 48 + 15, 6);

    ASSERT_TRUE(succeeded(backend.set_plant_hooks("")));
    EXPECT_EQ(meadow.picture(view).covered(), 0);
}

TEST_F(HostGlsl, GivesEachPlantItsGroundColourAndSunlight) {
    Meadow meadow;
    Look look = even_blades();
    look.ground_blend = 1;
    meadow.sow(level_ground(4), {.density = 20}, look);
    ASSERT_TRUE(succeeded(meadow.backend.set_plant_hooks(R"(
        // There is no sward_host_root here.
        vec4 sward_host_ground(SwardPlant plant) { return vec4(0.5, 0.0, 0.0, 1.0); }
        float sward_host_sunlight(SwardPlant plant) { return plant.root.x < 0.0 ? 0.0 : 1.0; })")));
    const Image image = meadow.picture(view_from({0, 1, 4}, {0, 0, 0}));
    const glm::vec4 shaded = image.crop(0, 0, 60, 96).mean();
    EXPECT_GT(shaded.x, 3 * shaded.y);
    EXPECT_GT(image.crop(68, 0, 60, 96).mean().x, 1.5 * shaded.x);
}

TEST_F(HostGlsl, ThatFailsToCompileReturnsTheDriversLogAndTheRestKeepsDrawing) {
    Meadow meadow;
    sow_windy_mixture(meadow);
    const gl::CameraView view = over_the_meadow();
    const Image before = meadow.picture(view);
    const std::uint64_t objects = meadow.backend.stats().gl_objects;

    expect_compiler_errors(true);
    Backend& backend = meadow.backend;
    EXPECT_TRUE(refused(backend.add_shading("void sward_shade(SwardFragment f) { misspelt = 1; }"), "misspelt"));
    EXPECT_TRUE(refused(backend.add_shading(""), "sward_shade"));
    EXPECT_TRUE(refused(backend.set_plant_hooks("vec3 sward_host_root(SwardPlant p) { return nowhere; }"), "nowhere"));
    EXPECT_TRUE(refused(backend.set_plant_hooks("vec3 sward_root_host();"), "none of"));
    EXPECT_TRUE(refused(backend.set_plant_hooks("", -1), "reach"));
    EXPECT_TRUE(refused(backend.draw(meadow.camera, {.lighting = {.to_sun = {}}}), "to_sun"));
    expect_compiler_errors(false);

    EXPECT_EQ(backend.stats().gl_objects, objects);
    EXPECT_EQ(differing(before, meadow.picture(view)), 0);
}

}  // namespace
}  // namespace sward::testing
