// lib/shaders/instance.glsl, as a host would paste it into a GLSL 3.30 vertex shader.
#include <glad/gl.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "headless_context.hpp"
#include "support/terrain.hpp"
#include "sward/patch.hpp"

namespace sward::testing {
namespace {

constexpr const char* host_code = R"(
layout(location = 0) in uvec4 instance;
uniform vec3 sizes;
out vec3 corner;
out vec4 traits;
void main() {
    corner = sward_place(instance, SwardFrame(sizes.x, sizes.yz, vec2(0.5, 2), 0.6, true), vec3(1, 2, 3));
    traits = vec4(sward_weight(instance), sward_draw(instance, sward_stream_tint),
                  sward_draw(instance, sward_stream_phase), sward_draw(instance, sward_stream_rank));
})";

using Decoded = std::array<float, 7>;

/// The context's end frees what this makes.
std::vector<Decoded> decode_on_gpu(const GladGLContext& gl, const Patch& patch) {
    std::ostringstream source;
    const std::ifstream file(SWARD_SHADER_DIR "/instance.glsl");
    EXPECT_TRUE(file.is_open()) << "there is no instance.glsl in " SWARD_SHADER_DIR;
    source << "#version 330 core\n" << file.rdbuf() << host_code;
    const std::string text = source.str();
    const char* start = text.c_str();
    const GLuint shader = gl.CreateShader(GL_VERTEX_SHADER);
    gl.ShaderSource(shader, 1, &start, nullptr);
    gl.CompileShader(shader);
    const GLuint program = gl.CreateProgram();
    gl.AttachShader(program, shader);
    const char* outputs[] = {"corner", "traits"};
    gl.TransformFeedbackVaryings(program, 2, outputs, GL_INTERLEAVED_ATTRIBS);
    gl.LinkProgram(program);
    gl.UseProgram(program);
    gl.Uniform3f(gl.GetUniformLocation(program, "sizes"), static_cast<float>(patch.frame.cell_size),
                 patch.frame.slope_unit_x, patch.frame.slope_unit_z);

    std::vector<Decoded> decoded(patch.instances.size());
    const auto count = static_cast<GLsizei>(decoded.size());
    const auto bytes = static_cast<GLsizeiptr>(decoded.size() * sizeof(Decoded));
    GLuint buffers[2] = {};
    gl.CreateBuffers(2, buffers);
    gl.NamedBufferStorage(buffers[0], count * GLsizeiptr{sizeof(Instance)}, patch.instances.data(), 0);
    gl.NamedBufferStorage(buffers[1], bytes, nullptr, GL_MAP_READ_BIT);
    GLuint vertices = 0;
    gl.CreateVertexArrays(1, &vertices);
    gl.BindVertexArray(vertices);
    gl.BindVertexBuffer(0, buffers[0], 0, sizeof(Instance));
    gl.VertexAttribIFormat(0, 4, GL_UNSIGNED_INT, 0);
    gl.EnableVertexAttribArray(0);
    GLuint target = 0;
    gl.CreateFramebuffers(1, &target);
    gl.NamedFramebufferParameteri(target, GL_FRAMEBUFFER_DEFAULT_WIDTH, 1);
    gl.NamedFramebufferParameteri(target, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 1);
    gl.BindFramebuffer(GL_FRAMEBUFFER, target);
    gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1]);
    gl.Enable(GL_RASTERIZER_DISCARD);
    gl.BeginTransformFeedback(GL_POINTS);
    gl.DrawArrays(GL_POINTS, 0, count);
    gl.EndTransformFeedback();
    gl.GetNamedBufferSubData(buffers[1], 0, bytes, decoded.data());
    return decoded;
}

TEST(ShaderDecode, GivesTheTransformsAndTraitsThatTheCpuDoes) {
    const Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
    if (!context && std::getenv("CI") == nullptr) GTEST_SKIP() << context.error().message;
    ASSERT_TRUE(context) << context.error().message;
    GladGLContext gl{};
    ASSERT_NE(gladLoadGLContext(&gl, gl::HeadlessContext::get_proc_address), 0);

    const Terrain terrain{.spacing = {1, 2.5},
                          .height = [](int i, int j) { return noise(i, j, 1) + (i > 8 ? 40 : 0); },
                          .paints = {{LayerId{0}, [](int i, int) { return 95 + 10 * i; }}}};
    const Placement placement = placement_of({.scale = {0.5, 2}, .align_to_normal = 0.6}, {.layer = LayerId{0}});
    const Patch patch = build_patch(placement, *terrain.whole(), {}, {.content = PatchContent::transforms});
    const std::vector<Decoded> decoded = decode_on_gpu(gl, patch);
    ASSERT_EQ(gl.GetError(), GLenum{GL_NO_ERROR});
    ASSERT_GT(decoded.size(), 2000U);
    for (std::size_t i = 0; i < decoded.size(); ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto& row = patch.transforms[i].rows[axis];
            ASSERT_NEAR(decoded[i][axis], row[0] + 2 * row[1] + 3 * row[2] + row[3], 1e-3);
        }
        const Plant plant = decode(patch.frame, patch.instances[i]);
        ASSERT_NEAR(decoded[i][3], plant.weight, 1e-6);
        ASSERT_EQ((std::array{decoded[i][4], decoded[i][5], decoded[i][6]}),
                  (std::array{plant.tint, plant.phase, plant.rank}));
    }
}

}  // namespace
}  // namespace sward::testing
