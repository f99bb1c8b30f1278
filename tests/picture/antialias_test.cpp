// The compute rasteriser's own anti-aliasing.
#include <algorithm>

#include "picture/mixed_meadow.hpp"

namespace sward::testing {
namespace {

using Antialiasing = GpuTest;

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

TEST_F(Antialiasing, MatchesMultisamplingOnASingleSampledTarget) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.set("render.rasteriser", "compute");
    const Image multisampled = meadow.picture(over_the_meadow(), {.alpha_to_coverage = true}, {.samples = 4});
    meadow.set("render.rasteriser", "auto");
    const Image smooth = meadow.picture(over_the_meadow(), {.antialias = true});
    EXPECT_NEAR(smooth.covered() / multisampled.covered(), 1, 0.01);
    EXPECT_NEAR(smooth.mean().y / multisampled.mean().y, 1, 0.03);
    EXPECT_GT(std::ranges::count_if(smooth.pixels, [](const glm::vec4& pixel) { return pixel.w > 0 && pixel.w < 1; }),
              1000);
}

TEST_F(Antialiasing, BlendsOverTheHostsPictureAndNotOverWhatItHides) {
    Meadow meadow;
    meadow.set("render.rasteriser", "compute");
    Look thin = even_blades();
    thin.width = 0.01F;
    meadow.sow(level_ground(2, {0, 0, 2}), {.density = 10}, thin);
    meadow.sow(level_ground(1, {0.5, 0, -2}), {.density = 16, .random_yaw = false}, plain_look(panel(8, 2, {1, 0, 0})));
    const Target target({.colour_format = ColourFormat::halves});
    target.begin(fine_depth);
    // A blue wall at z = 0, between the blades and the red panels.
    fill_colour(0, {0, 0, 1, 1});
    fill_depth(195.0F / 210);
    gl::DrawOptions options = unlit(meadow.backend);
    options.antialias = true;
    meadow.draw(view_from({0, 0.5, 5}, {0, 0.5, 0}, flat_lens(1.5)), options);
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
    meadow.draw(over_the_meadow(), {.shading = two, .antialias = true});
    EXPECT_NEAR(target.read().covered() / plain.covered(), 1, 0.05);
    EXPECT_GT(differing(plain, target.read(), 0.01F), 500);
    int marked = 0;
    for (const glm::vec4& pixel : target.read(1).pixels) {
        if (pixel.y == 0) continue;
        ASSERT_NEAR(pixel.y, 5, 1e-5);
        ++marked;
    }
    EXPECT_GT(marked, plain.covered() / 2);
}

TEST_F(Antialiasing, IsRefusedByNameWhereItCannotWork) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.set("render.rasteriser", "hardware");
    const Target target;
    target.begin(fine_depth);
    meadow.draw(over_the_meadow());
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, {.antialias = true}), "render.rasteriser"));
    meadow.set("render.rasteriser", "compute");
    EXPECT_TRUE(
        refused(meadow.backend.draw(meadow.camera, {.after_depth_pass = true, .antialias = true}), "depth pass"));
}

}  // namespace
}  // namespace sward::testing
