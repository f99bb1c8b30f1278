// What the backend needs of an OpenGL context and its textures, and what it shows there.
#include <cctype>
#include <string>

#include "gl/driver.hpp"
#include "picture/mixed_meadow.hpp"

namespace sward::testing {
namespace {

using Contexts = GpuTest;

TEST_F(Contexts, ALoaderThatLacksAFunctionInUseIsRefusedByItsName) {
    const auto without = [](std::string_view lacking) {
        gl::BackendOptions options = backend_options();
        options.get_proc_address = [=](const char* name) {
            return std::string_view(name).starts_with(lacking) ? nullptr : gl::HeadlessContext::get_proc_address(name);
        };
        return gl::Backend::create(options);
    };
    for (const char* name : {"glGetString", "glGetIntegerv", "glDispatchComputeIndirect", "glDeleteQueries", "glEnable",
                             "glMultiDrawElementsIndirect"}) {
        const Result<gl::Backend> backend = without(name);
        ASSERT_TRUE(refused(backend, std::string("gives null for ") + name));
        EXPECT_EQ(backend.error().kind, ErrorKind::unsupported);
    }
    EXPECT_TRUE(without("glBeginTransformFeedback"));
}

TEST_F(Contexts, OneWhoseVertexShadersCannotReadStorageIsRefused) {
    Driver driver;
    driver.vertex_storage = false;
    EXPECT_TRUE(refused(gl::Backend::create(driver.options()), "GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS"));
}

TEST_F(Contexts, ADeviceIsChosenByAPartOfItsNameAndAWrongChoiceListsThemAll) {
    const std::string name = context->renderer();
    std::string shouted = name.substr(1, 6);
    for (char& c : shouted) c = static_cast<char>(std::toupper(c));
    EXPECT_EQ(value_of(gl::HeadlessContext::create({.device = shouted})).renderer(), name);
    for (const char* wrong : {"abacus", "99"}) {
        const Result<gl::HeadlessContext> none = gl::HeadlessContext::create({.device = wrong});
        EXPECT_TRUE(refused(none, std::string("is '") + wrong + "'"));
        EXPECT_TRUE(refused(none, " is " + name));
    }
    ASSERT_TRUE(succeeded(context->make_current()));
}

TEST_F(Contexts, AGroundTextureOfTheWrongKindIsRefusedByName) {
    Meadow meadow;
    const auto update_with = [&](GLenum target, GLenum format) {
        GLuint texture = 0;
        glCreateTextures(target, 1, &texture);
        if (format != GL_NONE) glTextureStorage2D(texture, 1, format, 4, 4);
        return meadow.backend.update({.ground = {texture}});
    };
    EXPECT_TRUE(succeeded(update_with(GL_TEXTURE_2D, GL_SRGB8_ALPHA8)));
    EXPECT_TRUE(refused(update_with(GL_TEXTURE_RECTANGLE, GL_RGBA8), "ground.texture is not a GL_TEXTURE_2D"));
    EXPECT_TRUE(refused(update_with(GL_TEXTURE_2D, GL_NONE), "ground.texture has no image"));
    EXPECT_TRUE(refused(update_with(GL_TEXTURE_2D, GL_RGBA8UI), "ground.texture holds integers"));
    EXPECT_TRUE(refused(meadow.backend.update({.ground = {9999}}), "ground.texture is not a texture"));
}

TEST_F(Contexts, LampsCanLightAGBufferInTheHostsOwnShader) {
    const std::string text = "#version 450\n" + std::string(gl::field_glsl()) + R"(
        layout(local_size_x = 1) in;
        layout(binding = 7) buffer Answer { vec3 above, below; };
        void main() {
            SwardLamp lamp = sward_point_lamp(vec3(0.0), vec3(1.0), 100.0);
            above = sward_lamp_light(lamp, vec3(0, 2, 0), vec3(0, -1, 0), vec3(1, 0, 0), vec3(1.0), vec3(1.0, 0.5, 0.0));
            below = sward_lamp_light(lamp, vec3(0, -2, 0), vec3(0, 1, 0), vec3(1, 0, 0), vec3(1.0), vec3(1.0, 0.5, 0.0));
        })";
    const char* source = text.c_str();
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    std::array<glm::vec4, 2> answer{};
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, sizeof answer, answer.data(), GL_CLIENT_STORAGE_BIT | GL_MAP_READ_BIT);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 7, buffer);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(buffer, 0, sizeof answer, answer.data());
    EXPECT_NEAR(answer[0].y, 0.25, 0.02);
    EXPECT_FLOAT_EQ(answer[0].y, answer[1].y);
}

TEST_F(Contexts, PassesReportTheirGpuTimesAndNameThemselves) {
    Meadow meadow;
    sow_blades_and_cards(meadow);
    meadow.set("render.timers", "true");
    meadow.set("render.debug_groups", "true");
    glDebugMessageCallback(nullptr, nullptr);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0, nullptr, GL_FALSE);
    glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_PUSH_GROUP, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    meadow.picture(view_from({0, 1.7, 6}, {0, 0, 0}));

    const gl::CameraStats stats = meadow.stats();
    EXPECT_GT(stats.cull_ms, 0);
    EXPECT_GT(stats.colour_ms, 0);
    EXPECT_EQ(stats.depth_ms, 0);
    EXPECT_GT(meadow.backend.stats().scatter_ms, 0);
    EXPECT_GE(meadow.backend.stats().update_ms, meadow.backend.stats().scatter_ms);

    std::vector<std::string> groups;
    std::array<char, 4096> text{};
    while (glGetDebugMessageLog(1, text.size(), nullptr, nullptr, nullptr, nullptr, nullptr, text.data()) == 1) {
        groups.emplace_back(text.data());
    }
    EXPECT_EQ(groups, (std::vector<std::string>{"Sward update", "Sward scatter", "Sward cull", "Sward colour"}));

    meadow.set("render.debug_groups", "false");
    const std::uint64_t timed = meadow.backend.stats().timed_updates;
    for (std::uint64_t update = 0; update < 3; ++update) {
        ASSERT_TRUE(succeeded(meadow.backend.update({})));
        EXPECT_EQ(meadow.backend.stats().timed_updates, timed + update);
        glFinish();
    }
}

TEST_F(Contexts, AShadingCanBuildOnSwardsLightWithItsOwnBindings) {
    BackendOptions options = backend_options();
    options.bindings = {.first_texture_unit = 3, .uniform_buffer = 1, .first_storage_buffer = 2};
    Meadow meadow(options);
    sow_blades_and_cards(meadow);
    const std::array<float, 4> tint{0.5F, 0.5F, 0.5F, 1};
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, sizeof tint, tint.data(), 0);
    glBindBufferBase(GL_UNIFORM_BUFFER, 12, buffer);
    const gl::Shading tinted = value_of(meadow.backend.add_shading(R"(
        layout(std140, binding = 12) uniform Host { vec4 tint; };
        layout(location = 0) out vec4 colour;
        void sward_shade(SwardFragment fragment) {
            colour = vec4(sward_light(fragment, sward_shadow(fragment.position)), fragment.alpha) * tint;
        })"));
    const gl::CameraView view = view_from({0, 1.7, 6}, {0, 0, 0});
    EXPECT_NEAR(meadow.picture(view, {.shading = tinted}).mean().y / meadow.picture(view).mean().y, 0.5, 0.01);

    meadow.backend.remove_shading(tinted);
    EXPECT_TRUE(refused(meadow.backend.draw(meadow.camera, {.shading = tinted}), "no shading"));
}

TEST_F(Contexts, ADepthTextureOfTheWrongKindOrInTheWrongModeIsRefusedByName) {
    Meadow meadow;
    gl::CameraView view = view_from({0, 1, 3}, {});
    meadow.picture(view);
    const auto texture_of = [](GLenum target, GLenum format, GLenum parameter, GLint value) {
        GLuint texture = 0;
        glCreateTextures(target, 1, &texture);
        glTextureStorage2D(texture, 1, format, 4, 4);
        glTextureParameteri(texture, parameter, value);
        return texture;
    };
    const auto draw_with = [&](GLuint texture) { return meadow.backend.draw(meadow.camera, {.shadows = {texture}}); };
    EXPECT_TRUE(refused(draw_with(texture_of(GL_TEXTURE_CUBE_MAP, GL_DEPTH_COMPONENT16, GL_TEXTURE_BASE_LEVEL, 0)),
                        "neither a GL_TEXTURE_2D"));
    EXPECT_TRUE(refused(
        draw_with(texture_of(GL_TEXTURE_2D, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX)),
        "stencil mode"));
    view.occluders.texture = texture_of(GL_TEXTURE_2D, GL_DEPTH_COMPONENT16, GL_TEXTURE_SWIZZLE_R, GL_ZERO);
    EXPECT_TRUE(refused(meadow.backend.cull(meadow.camera, view), "swizzle"));
}

}  // namespace
}  // namespace sward::testing
