// The far map's guide: a texture that is kept fresh, and a terrain shader that reads it.
#include <algorithm>
#include <cmath>
#include <string>

#include "picture/rig.hpp"
#include "support/must.hpp"
#include "sward/canopy.hpp"
#include "sward/condition.hpp"
#include "sward/system.hpp"

namespace sward::testing {
namespace {

class FarTexture {
public:
    static constexpr int side = 64;  // texels, from the world's origin
    static constexpr double metres = 4;

    FarTexture() {
        glCreateTextures(GL_TEXTURE_2D, 1, &colours);
        glCreateTextures(GL_TEXTURE_2D, 1, &heights);
        glTextureStorage2D(colours, 1, GL_RGBA16F, side, side);
        glTextureStorage2D(heights, 1, GL_R16F, side, side);
    }

    Status update(const sward::Canopy& canopy) {
        sward::Result<sward::StaleFarMap> stale = canopy.stale_since(version_);
        if (!stale) return stale.error();
        std::vector<sward::Rect> rects = stale->grass;
        rects.insert(rects.end(), stale->ground.begin(), stale->ground.end());
        if (stale->everything) rects = {{{0, 0}, {side * metres, side * metres}}};
        for (const sward::Rect& rect : rects) {
            const auto inside = [](double texel) { return static_cast<int>(std::clamp<double>(texel, 0, side)); };
            const int x = inside(std::floor(rect.min.x / metres));
            const int z = inside(std::floor(rect.min.z / metres));
            const std::uint32_t columns = inside(std::ceil(rect.max.x / metres)) - x;
            const std::uint32_t rows = inside(std::ceil(rect.max.z / metres)) - z;
            if (columns == 0 || rows == 0) continue;
            const sward::Rect part{{x * metres, z * metres}, {(x + columns) * metres, (z + rows) * metres}};
            const sward::Result<sward::FarMap> map = canopy.bake_far_map({.rect = part, .size = {columns, rows}});
            if (!map) return map.error();
            glTextureSubImage2D(colours, 0, x, z, columns, rows, GL_RGBA, GL_FLOAT, map->texels.data());
            glTextureSubImage2D(heights, 0, x, z, columns, rows, GL_RED, GL_FLOAT, map->heights.data());
        }
        version_ = stale->version;
        return {};
    }

    GLuint colours = 0;
    GLuint heights = 0;

private:
    sward::FarMapVersion version_;
};

const std::string far_terrain_glsl = R"(
    layout(binding = 0) uniform sampler2D far_colours;
    layout(binding = 1) uniform sampler2D far_heights;
    uniform float grass_distance;
    uniform vec4 gusts[3];
    uniform vec3 to_sun, sun, sky;

    // `position` is from the eye, and `uv` is the place in the far map.
    vec3 terrain_light(vec3 position, vec3 normal, vec2 uv) {
        vec3 soil = vec3(0.2, 0.15, 0.1) * (sun * max(dot(normal, to_sun), 0.0) + sky);
        SwardFarGround ground = SwardFarGround(texture(far_colours, uv), texture(far_heights, uv).r, position, normal,
                                               grass_distance, sward_gust(position.xz, gusts));
        return sward_far_ground(ground, soil, to_sun, sun, sky);
    }
)";

class FarGround : public GpuTest {
protected:
    void SetUp() override {
        GpuTest::SetUp();
        if (IsSkipped() || HasFatalFailure()) return;
        test::must(system.add_chunk(ChunkId{1}, Terrain{.spacing = {4, 4}, .quads = {64, 64}}.whole()));
        texture.emplace();
    }

    /// Of level ground at `point`, from an eye that is `offset` before it.
    glm::vec3 light_at(Vec2d point, glm::vec3 offset) {
        test::must(texture->update(system.canopy()));
        return answer("terrain_light(offset_then_light.xyz, vec3(0, 1, 0), uv)", point, offset);
    }

    /// What a GLSL `expression` comes to, after `functions`.
    glm::vec3 answer(const std::string& expression, Vec2d point, glm::vec3 offset, const std::string& functions = "") {
        const std::string text = "#version 450\n" + std::string(gl::field_glsl()) + far_terrain_glsl + functions + R"(
            layout(local_size_x = 1) in;
            layout(binding = 7) buffer Question { vec4 offset_then_light; vec2 uv; };
            void main() { offset_then_light.xyz = )" +
                                 expression + "; }";
        const char* source = text.c_str();
        const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
        glUseProgram(program);
        const gl::Lighting lighting;
        const auto uniform = [program](const char* name) { return glGetUniformLocation(program, name); };
        glUniform1f(uniform("grass_distance"), static_cast<float>(system.canopy().grass_distance()));
        glUniform3fv(uniform("to_sun"), 1, &lighting.to_sun.x);
        glUniform3fv(uniform("sun"), 1, &lighting.sun_colour.r);
        glUniform3fv(uniform("sky"), 1, &lighting.sky_colour.r);
        glBindTextureUnit(0, texture->colours);
        glBindTextureUnit(1, texture->heights);
        std::array<glm::vec4, 2> data{glm::vec4(offset, 0), glm::vec4(point.x / 256, point.z / 256, 0, 0)};
        GLuint buffer = 0;
        glCreateBuffers(1, &buffer);
        glNamedBufferStorage(buffer, sizeof data, data.data(), GL_CLIENT_STORAGE_BIT | GL_MAP_READ_BIT);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 7, buffer);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        glGetNamedBufferSubData(buffer, 0, sizeof data, data.data());
        return data[0];
    }

    const Variety blades{.name = "blades", .density = 60.0, .cull = Cull{60, 100}};
    System system = test::must(System::create({.types = {{.name = "meadow", .varieties = {blades}}}}));
    std::optional<FarTexture> texture;
};

TEST_F(FarGround, IsAsBrightAsTheLastBlades) {
    Meadow meadow;
    meadow.sow(level_ground(), blades);
    const glm::vec4 drawn = meadow.picture(view_from({0, 12, 80}, {}, {.field_of_view = 8})).mean();
    const glm::vec3 ground = light_at({128, 128}, {0, -12, -80});
    for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(ground[channel] / drawn[channel], 1, 0.2) << channel;
}

TEST_F(FarGround, FollowsEditsAndIsDarkerUnderTallGrass) {
    const glm::vec3 far_off{0, -12, -80};
    const glm::vec3 close{0, -1, -1};
    const glm::vec3 whole = light_at({50, 50}, far_off);
    test::must(system.condition().burn({Circle{{50, 50}, 10}}));
    test::must(system.condition().cut({Circle{{100, 50}, 10}}, 0.05));
    test::must(system.set_exclusion(ExclusionId{1}, {Circle{{255, 50}, 10}}));
    EXPECT_LT(light_at({50, 50}, far_off).y, whole.y / 4);
    EXPECT_GT(light_at({100, 50}, close).y, 1.5 * light_at({150, 50}, close).y);
    const glm::vec3 bare = light_at({252, 50}, far_off);
    EXPECT_GT(bare.x, bare.y);
    EXPECT_EQ(light_at({150, 50}, far_off), whole);
}

TEST_F(FarGround, ShowsFlowersAsSpecksOfTheirOwnColour) {
    // From 300 m over a green field that is a quarter red: the shares of 1,600 points that are red, green and between.
    const std::string survey = R"(
        vec3 survey(float pixel) {
            vec4 bloom = vec4(0.6, 0.02, 0.01, 1.0) * 0.25;
            vec3 colour = vec3(0.1, 0.25, 0.04) * 0.75 + bloom.rgb;
            SwardFarGround ground = SwardFarGround(vec4(colour, 1.0), 0.7, vec3(0, -300, 0), vec3(0, 1, 0), 250.0, 0.0);
            vec3 shares = vec3(0.0);
            for (int i = 0; i < 1600; ++i) {
                vec3 light = sward_far_ground(ground, bloom, vec2(i / 40, i % 40) * 1.37, pixel, vec3(0.0), to_sun, sun, sky);
                shares[light.r > 3.0 * light.g ? 0 : light.r < 0.7 * light.g ? 1 : 2] += 1.0 / 1600.0;
            }
            return shares;
        })";
    const glm::vec3 shares = answer("survey(0.3)", {}, {}, survey);
    EXPECT_NEAR(shares.x, 0.36, 0.07);
    EXPECT_GT(shares.y, 0.5);
    // Specks under a pixel would flicker.
    EXPECT_NEAR(answer("survey(20.0)", {}, {}, survey).z, 1, 0.001);
}

}  // namespace
}  // namespace sward::testing
