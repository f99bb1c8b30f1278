// A meadow in bare OpenGL, with shadows and far ground. `sward_glfw OUT.ppm [WIDTH]` writes one frame and ends.
#include <GLFW/glfw3.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <sward/asio/thread_pool.hpp>
#include <sward/canopy.hpp>
#include <sward/gl/backend.hpp>
#include <sward/presets.hpp>
#include <sward/system.hpp>

namespace {

void check(const auto& outcome) {
    if (outcome) return;
    std::fprintf(stderr, "sward_glfw: %s\n", outcome.error().message.c_str());
    std::exit(1);
}

auto value_of(auto result) {
    check(result);
    return *std::move(result);
}

constexpr int posts = 257;  // 8 m apart, from the origin
constexpr double side = 2048;
float height_at(double x, double z) {
    return static_cast<float>(9 * std::sin(x / 61) * std::cos(z / 97) + 34 * std::sin(x / 270 + 2) * std::sin(z / 190));
}

// The host's air and film, for the ground and the grass alike.
const std::string film = R"(
layout(location = 0) out vec4 colour;
vec3 sky_at(vec3 ray) { return mix(vec3(0.06, 0.23, 0.58), vec3(0.6, 0.74, 0.88), exp2(-7.0 * max(normalize(ray).y, 0.0))); }
void expose(vec3 light, vec3 position, float alpha) {
    light = pow(0.9 * mix(sky_at(position), max(light, 0.0), exp2(-length(position) / 2500.0)), vec3(1.48));
    colour = vec4(1.055 * pow(light / (light + 0.47), vec3(1.0 / 2.4)) - 0.055, alpha);
})";
const std::string grass_shading = film + R"(
void sward_shade(SwardFragment f) { expose(sward_light(f, mix(0.16, 1.0, sward_shadow(f.position))), f.position, f.alpha); })";
const std::string scene = R"(#version 450
layout(binding = 0) uniform sampler2D heights;
layout(binding = 1) uniform sampler2D far_map;
layout(binding = 2) uniform sampler2D grass_heights;
layout(location = 0) uniform mat4 to_clip;
layout(location = 4) uniform vec4 eye;  // w: the grass's distance
layout(location = 5) uniform vec4 gusts[3];
layout(location = 8) uniform vec3 light[3];  // to the sun, its colour and the sky's
)";
const std::string vertex_code = scene + R"(out vec3 position;
void main() {  // An instance is a row of quads, split as Sward expects. One more is the sky.
    ivec2 post = ivec2(gl_VertexID / 2, gl_InstanceID + 1 - gl_VertexID % 2);
    position = vec3(8 * post.x, texelFetch(heights, min(post, 256), 0).r, 8 * post.y) - eye.xyz;
    float turn = radians(360.0 / 256.0) * post.x;
    if (gl_InstanceID == 256) position = 4000.0 * vec3(sin(turn), 1 - gl_VertexID % 2 * 2, cos(turn));
    gl_Position = to_clip * vec4(position, 1.0);
})";
const std::string fragment_code = scene + std::string(sward::gl::field_glsl()) + film + R"(in vec3 position;
float height(vec2 at) { return texture(heights, (at / 8.0 + 0.5) / 257.0).r; }
void main() {
    vec2 at = eye.xz + position.xz, step = vec2(8.0, 0.0);
    vec3 normal = normalize(vec3(height(at - step) - height(at + step), 16.0, height(at - step.yx) - height(at + step.yx)));
    vec3 soil = vec3(0.17, 0.13, 0.08) * (light[1] * max(dot(normal, light[0]), 0.0) + light[2]);
    SwardFarGround ground = SwardFarGround(texture(far_map, at / 2048.0), texture(grass_heights, at / 2048.0).r, position,
                                           normal, eye.w, sward_gust(position.xz, gusts) * exp2(-length(position) / 300.0));
    vec3 lit = sward_far_ground(ground, soil, light[0], light[1], light[2]);
    expose(length(position) > 3900.0 ? sky_at(position) : lit, position, 1.0);
})";

void attach(GLuint program, GLenum stage, const char* code) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &code, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint texture_on(GLuint unit, GLenum storage, int size, GLenum format, const void* floats) {
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, storage, size, size);
    if (floats != nullptr) glTextureSubImage2D(texture, 0, 0, 0, size, size, format, GL_FLOAT, floats);
    glBindTextureUnit(unit, texture);
    return texture;
}

sward::gl::CameraPose pose_of(sward::Vec3d position, const glm::mat4& view, const glm::mat4& projection) {
    return {position, std::bit_cast<sward::gl::Matrix>(view), std::bit_cast<sward::gl::Matrix>(projection)};
}

void run(GLFWwindow* window, const char* out) {
    std::vector<float> heights;
    for (int z = 0; z < posts; ++z) {
        for (int x = 0; x < posts; ++x) heights.push_back(height_at(8 * x, 8 * z));
    }
    const auto planting = value_of(sward::plant_presets({{.preset = "meadow"}}));
    auto backend = value_of(sward::gl::Backend::create({.get_proc_address = glfwGetProcAddress}));
    auto system = value_of(sward::System::create({.types = planting.types,
                                                  .renderer = backend.renderer(),
                                                  .executor = value_of(sward::asio::ThreadPool::create())}));
    check(sward::set_looks(backend, planting));
    check(sward::set_looks(system.canopy(), planting));
    check(system.add_chunk(
        {}, value_of(sward::Heightfield::create(
                {.spacing = {8, 8}, .posts = {posts, posts}, .heights = sward::Samples<float>{heights}}))));

    const auto far_map = value_of(system.canopy().bake_far_map({.rect = {{0, 0}, {side, side}}, .size = {512, 512}}));
    texture_on(0, GL_R32F, posts, GL_RED, heights.data());
    texture_on(2, GL_R16F, 512, GL_RED, far_map.heights.data());
    sward::gl::Frame frame{.wind = {.direction = 70, .strength = 0.62F, .gust_size = 11}};
    frame.ground = {texture_on(1, GL_RGBA16F, 512, GL_RGBA, far_map.texels.data()), 0, 0, side, side};

    const glm::vec3 to_sun = glm::normalize(glm::vec3(0.17F, 0.42F, -0.89F));
    sward::gl::DrawOptions options{.shading = value_of(backend.add_shading(grass_shading)), .alpha_to_coverage = true};
    options.lighting = {{to_sun.x, to_sun.y, to_sun.z}, {3.1F, 2.65F, 1.95F}, {0.36F, 0.48F, 0.68F}};
    options.shadows = {.texture = texture_on(3, GL_DEPTH_COMPONENT24, 2048, 0, nullptr), .cascade_count = 1};
    GLuint shadow_target = 0, no_arrays = 0;
    glCreateFramebuffers(1, &shadow_target);
    glNamedFramebufferTexture(shadow_target, GL_DEPTH_ATTACHMENT, options.shadows.texture, 0);
    glCreateVertexArrays(1, &no_arrays);
    glBindVertexArray(no_arrays);
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_code.c_str());
    attach(program, GL_FRAGMENT_SHADER, fragment_code.c_str());
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    std::array<char, 4096> log{};
    glGetProgramInfoLog(program, GLsizei(log.size()), nullptr, log.data());
    check(linked == GL_TRUE ? sward::Status() : sward::Error{std::string("the shaders don't link: ") + log.data()});
    glUseProgram(program);
    glUniform3fv(8, 3, std::bit_cast<std::array<float, 12>>(options.lighting).data());
    glEnable(GL_DEPTH_TEST);

    sward::gl::Camera camera, casters;
    for (glfwSetTime(0); glfwWindowShouldClose(window) == GLFW_FALSE; glfwSwapBuffers(window), glfwPollEvents()) {
        int width = 0, height = 0;
        glfwGetFramebufferSize(window, &width, &height);
        frame.time = out != nullptr ? 0 : glfwGetTime();
        const double z = 1500 - std::fmod(frame.time, 1000);
        frame.focus = {960, height_at(960, z) + 1.9, z};
        const sward::Vec3d eye = frame.focus;
        check(system.set_view({.position = eye}));
        out != nullptr ? check(system.settle()) : check(system.tick());
        check(backend.update(frame));

        const glm::mat4 view = glm::lookAt(glm::vec3(0), glm::vec3(-0.3F, -0.13F, -1), {0, 1, 0});
        const glm::mat4 lens = glm::perspective(0.9F, float(width + 1) / float(height + 1), 0.2F, 9000.0F);
        check(backend.cull(camera, {.pose = pose_of(eye, view, lens), .viewport_height = GLuint(height + 1)}));
        const glm::mat4 from_sun = glm::lookAt(glm::vec3(0), -to_sun, {0, 1, 0});
        options.shadows.cascades[0] =
            pose_of({eye.x, eye.y, eye.z - 12}, from_sun, glm::ortho(-20.F, 20.F, -10.F, 10.F, -40.F, 40.F));
        glBindFramebuffer(GL_FRAMEBUFFER, shadow_target);
        glViewport(0, 0, 2048, 2048);
        glClear(GL_DEPTH_BUFFER_BIT);
        check(backend.cull_shadow(
            casters, {.pose = options.shadows.cascades[0], .depth = options.shadows.depth, .viewport_height = 2048},
            camera));
        check(backend.draw(casters, {.pass = sward::gl::Pass::depth}));

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, width, height);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUniformMatrix4fv(0, 1, GL_FALSE, std::bit_cast<sward::gl::Matrix>(lens * view).data());
        glUniform4f(4, float(eye.x), float(eye.y), float(eye.z), float(system.canopy().grass_distance()));
        glUniform4fv(5, 3, backend.gusts(eye).data());
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * posts, posts);
        check(backend.draw(camera, options));
        if (out == nullptr) continue;

        std::ofstream file(out, std::ios::binary);
        file << "P6 " << width << ' ' << height << " 255\n";
        for (std::string row(3 * std::size_t(width), 0); height-- > 0; file << row)
            glReadPixels(0, height, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
        return check(file.flush() ? sward::Status() : sward::Error{std::string("can't write ") + out});
    }
}

}  // namespace

int main(int argc, char** argv) {
    glfwSetErrorCallback([](int, const char* message) { check(sward::Status(sward::Error{message})); });
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    const int width = argc > 2 ? std::atoi(argv[2]) : 1280;
    GLFWwindow* window = glfwCreateWindow(width, width * 9 / 16, "Sward", nullptr, nullptr);
    glfwMakeContextCurrent(window);
    run(window, argc > 1 ? argv[1] : nullptr);
    glfwTerminate();
}
