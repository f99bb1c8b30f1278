// What a host's own shading can rely on, and the guide's fog and torch.
#include <array>
#include <cmath>
#include <string>

#include <glm/geometric.hpp>

#include "picture/rig.hpp"

namespace sward::testing {
namespace {

using HostShading = GpuTest;

void sow_blades_and_panels(Meadow& meadow) {
    meadow.sow(level_ground(), {.density = 8}, even_blades());
    meadow.sow(level_ground(), {.density = 0.3}, plain_look(panel(0.5F, 1)));
}

const gl::CameraView across_the_field = view_from({0, 1.7, 6}, {0, 0, 0}, {.depth = fine_depth});

TEST_F(HostShading, LeavesAloneTheOutputsAndChannelsThatItDoesNotWrite) {
    Meadow meadow;
    sow_blades_and_panels(meadow);
    gl::CameraView view = across_the_field;
    view.previous = view.pose;
    const gl::Shading sparse = value_of(meadow.backend.add_shading(R"(
        layout(location = 0) out vec3 albedo;
        layout(location = 2) out float mark;
        void sward_shade(SwardFragment fragment) { albedo = fragment.albedo; mark = 9.0; })"));
    const Target target({.outputs = 3});
    const glm::vec4 kept(2, 3, 4, 5);
    const auto outputs_after = [&](const gl::DrawOptions& options) {
        target.begin(fine_depth);
        for (int i = 0; i < 3; ++i) fill_colour(i, kept);
        meadow.draw(view, options);
        return std::array{target.read(0), target.read(1), target.read(2)};
    };
    const Image untouched{128, 96, std::vector<glm::vec4>(std::size_t{128} * 96, kept)};
    for (const gl::Pass pass : {gl::Pass::colour, gl::Pass::motion}) {
        const auto outputs = outputs_after({.pass = pass});
        EXPECT_GT(differing(outputs[0], untouched), 2000);
        EXPECT_EQ(differing(outputs[1], untouched) + differing(outputs[2], untouched), 0);
    }
    const auto outputs = outputs_after({.shading = sparse});
    EXPECT_GT(differing(outputs[0], untouched), 2000);
    EXPECT_EQ(differing(outputs[1], untouched), 0);
    EXPECT_EQ(differing(outputs[2], untouched), differing(outputs[0], untouched));
    for (const glm::vec4& pixel : outputs[0].pixels) ASSERT_EQ(pixel.w, kept.w);
    for (const glm::vec4& pixel : outputs[2].pixels) ASSERT_EQ(glm::vec4(kept.x, pixel.y, pixel.z, pixel.w), kept);
}

TEST_F(HostShading, AndPlantHooksCanAskForExtensions) {
    Meadow meadow;
    sow_blades_and_panels(meadow);
    const std::string head = R"(
        #define WIDE 1
        #if WIDE && defined(GL_ARB_gpu_shader_int64)
        #  extension GL_ARB_gpu_shader_int64 : require  // Not in the core.
        #else
        #  extension GL_NO_such_thing : require
        #endif
    )";
    const Result<gl::Shading> shading = meadow.backend.add_shading(head + R"(
        layout(location = 0) out vec4 colour;
        void sward_shade(SwardFragment fragment) { colour = vec4(float(uint64_t(WIDE) << 33 >> 32), 0.0, 0.0, 1.0); })");
    ASSERT_TRUE(shading) << shading.error().message;
    EXPECT_EQ(meadow.picture(across_the_field, {.shading = *shading}).mean().x, 2);
    EXPECT_EQ(meadow.camera.stats().rasteriser, meadow.backend.settings().rasteriser);
    EXPECT_TRUE(succeeded(meadow.backend.set_plant_hooks(
        head + "float sward_host_sunlight(SwardPlant p) { return float(uint64_t(1)); }")));

    expect_compiler_errors(true);
    // NVIDIA's log leaves the prefix out.
    EXPECT_TRUE(refused(meadow.backend.add_shading("#extension GL_NO_such_thing : require"), "NO_such_thing"));
    expect_compiler_errors(false);
}

TEST_F(HostShading, HasTrueDerivativesAtTheEdgeOfACutOutAndStoresNothingInsideIt) {
    Meadow meadow;
    MeshTexture comb{64, 1, {}};
    for (int x = 0; x < 64; ++x) comb.pixels.insert(comb.pixels.end(), 4, x % 6 < 3 ? 255 : 0);
    meadow.sow_one(plain_look(crossed_cards(comb, 1, 1, 1)));
    const gl::CameraView view = view_from({1, 0.5, 2}, {0, 0.5, 0}, flat_lens(1.2));
    const double uncut = meadow.picture(view).covered();
    ASSERT_GT(uncut, 500);
    take_host_counter();
    for (const std::string store : {"", "layout(binding = 7) buffer Count { uint count; };\n#define COUNT\n"}) {
        const Image image = meadow.picture(view, {.shading = value_of(meadow.backend.add_shading(store + R"(
            layout(location = 0) out vec4 colour;
            void sward_shade(SwardFragment fragment) {
                colour = vec4(dFdy(fragment.position.y), 0.0, 0.0, 1.0);
            #ifdef COUNT
                atomicAdd(count, 1u);
            #endif
            })"))});
        EXPECT_EQ(image.covered(), uncut);
        for (const glm::vec4& pixel : image.pixels) ASSERT_NEAR(pixel.x, pixel.w * 1.2 / 96, 1e-4);
    }
    EXPECT_EQ(take_host_counter(), uncut);
}

TEST_F(HostShading, FadesMeshesByItsAlphaUnderAlphaToCoverage) {
    Meadow meadow;
    meadow.sow_one(plain_look(panel(1, 1)));
    const gl::CameraView view = view_from({0, 0.5, 2}, {0, 0.5, 0}, flat_lens(1.2));
    const gl::Shading half = value_of(meadow.backend.add_shading(
        "out vec4 colour; void sward_shade(SwardFragment f) { colour = vec4(1.0, 0.0, 0.0, 0.5 * f.alpha); }"));
    const auto red_at_middle = [&](bool alpha_to_coverage) {
        return meadow.picture(view, {.shading = half, .alpha_to_coverage = alpha_to_coverage}, {.samples = 4})
            .at(64, 48)
            .x;
    };
    EXPECT_EQ(red_at_middle(false), 1);
    EXPECT_NEAR(red_at_middle(true), 0.5, 0.01);
}

TEST_F(HostShading, AddsFog) {
    Meadow meadow;
    sow_blades_and_panels(meadow);
    const std::array<float, 4> fog{1, 0, 1, 0.5F};
    set_host_block(fog);
    const gl::Shading foggy = value_of(meadow.backend.add_shading(R"(
        layout(std140, binding = 0) uniform Fog { vec3 fog_colour; float fog_density; };
        layout(location = 0) out vec4 colour;

        void sward_shade(SwardFragment fragment) {
            vec3 lit = sward_light(fragment, sward_shadow(fragment.position));
            float clear = exp(-fog_density * length(fragment.position));
            colour = vec4(mix(fog_colour, lit, clear), fragment.alpha);
        }
    )"));
    const Image image = meadow.picture(across_the_field, {.shading = foggy});
    const int top = image.top();
    EXPECT_GT(image.crop(0, top - 3, 128, 4).mean().z, 0.95);
    EXPECT_LT(image.crop(0, 0, 128, 4).mean().z, 0.8);
}

struct Torch {
    glm::vec4 position_range;
    glm::vec4 direction;
};

class Lamps : public GpuTest {
protected:
    /// Nothing but the torch lights the grass.
    static gl::DrawOptions at_night(Backend& backend) {
        return {.shading = value_of(backend.add_shading(R"(
            layout(std140, binding = 0) uniform Torch { vec3 torch_position; float torch_range; vec3 torch_direction; };
            layout(location = 0) out vec4 colour;

            void sward_shade(SwardFragment fragment) {
                SwardLamp torch = sward_spot_lamp(torch_position, vec3(9.0, 8.0, 6.0), torch_range, torch_direction, 0.2, 0.4);
                vec3 lit = sward_light(fragment, sward_shadow(fragment.position)) + sward_lamp(fragment, torch);
                colour = vec4(lit, fragment.alpha);
            }
        )")),
                .lighting = {.sun_colour = {}, .sky_colour = {}, .bounce_colour = {}}};
    }
};

TEST_F(Lamps, ASpotLightsItsConeAndFallsOffWithTheSquareOfDistanceToItsRange) {
    Meadow meadow;
    meadow.sow_one(plain_look(panel(4, 3)));
    const gl::DrawOptions options = at_night(meadow.backend);
    const auto lit_from = [&](float distance, float range = 1000) {
        const Torch torch{{0, 0, distance - 5, range}, {0, 0, -3, 0}};
        set_host_block(torch);
        return meadow.picture(view_from({0, 1.5, 5}, {0, 1.5, 0}, flat_lens(3)), options);
    };
    const Image near = lit_from(2);
    EXPECT_GT(near.at(64, 48).y, 0.5);
    EXPECT_GT(near.at(64 + 20, 48).y, 0);
    EXPECT_EQ(near.at(64 + 28, 48).y, 0) << "2 m away, the cone ends 27 pixels from its axis";
    EXPECT_NEAR(near.at(64, 48).y / lit_from(4).at(64, 48).y, 4, 0.05);
    EXPECT_EQ(lit_from(2, 1.9F).mean().y, 0);
}

TEST_F(Lamps, ShineThroughALeafAsFarAsItIsTranslucent) {
    Meadow meadow;
    Look look = plain_look(panel(4, 3, {0.5F, 0.5F, 0.5F}));
    meadow.sow_one(look);
    const Torch torch{{0, 0, -7, 100}, {0, 0, 1, 0}};
    set_host_block(torch);
    const gl::DrawOptions options = at_night(meadow.backend);
    const auto lit_from_behind = [&](float translucency) {
        look.translucency = translucency;
        meadow.set_look(look);
        return meadow.picture(view_from({0, 1.5, 5}, {0, 1.5, 0}, flat_lens(3)), options).at(64, 48);
    };
    EXPECT_LT(lit_from_behind(0).y, 0.01);
    const glm::vec4 glow = lit_from_behind(1);
    EXPECT_GT(glow.y, 0.3);
    EXPECT_LT(glow.z / glow.y, 0.5) << "light that has passed through is warmer";
}

}  // namespace
}  // namespace sward::testing
