// The OpenGL backend, in a context and a framebuffer that the host makes.
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <algorithm>
#include <array>

#include <sward/gl/backend.hpp>
#include <sward/gl/scatter.hpp>

#include "host.hpp"

namespace compat {
namespace {

constexpr int side = 64;

bool make_context() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return false;
    const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

void bind_target() {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const auto attach = [](GLenum attachment, GLenum format) {
        GLuint buffer = 0;
        glCreateRenderbuffers(1, &buffer);
        glNamedRenderbufferStorage(buffer, format, side, side);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    };
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glViewport(0, 0, side, side);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

bool has_magenta() {
    using Pixel = std::array<std::uint8_t, 4>;
    std::vector<Pixel> pixels(side * side);
    glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    return std::count(pixels.begin(), pixels.end(), Pixel{255, 0, 255, 255}) > 20;
}

void use_render_settings(sward::gl::Backend& backend) {
    sward::gl::RenderSettings settings = backend.settings();
    REQUIRE(!sward::gl::render_fields().empty());
    check(sward::gl::set_setting(settings, "render.trample_recovery", "4"));
    REQUIRE(value_of(sward::gl::get_setting(settings, "render.trample_recovery")) == "4");
    check(sward::gl::validate(settings));
    check(backend.set_settings(settings));
    REQUIRE(backend.settings().trample_recovery == 4);
}

void use_backend(const sward::gl::BackendOptions& options) {
    sward::gl::Backend backend = value_of(sward::gl::Backend::create(options));
    backend = value_of(sward::gl::Backend::create(options));
    use_render_settings(backend);
    check(backend.set_look(blade_look, {.width = 0.1F}));
    check(backend.set_plant_hooks(""));
    const sward::gl::Shading magenta = value_of(backend.add_shading(R"(
        layout(location = 0) out vec4 colour;
        void sward_shade(SwardFragment fragment) { colour = vec4(1, 0, 1, 1); })"));

    sward::System system = four_cells({.renderer = backend.renderer()});
    settle(system);

    sward::gl::CameraView view{.viewport_height = side};
    view.pose.position = {16, 1, 16};
    view.pose.projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2F, 0};
    view.depth.infinite = true;
    sward::gl::Camera camera;
    sward::gl::Camera light;
    light = sward::gl::Camera(sward::gl::Camera(std::move(light)));

    const sward::gl::Trampler foot{.from = {16, 0, 15}, .to = {16, 0, 15}};
    check(backend.update({.time = 1, .focus = view.pose.position, .tramplers = {&foot, 1}}));
    check(backend.cull(camera, view));
    check(backend.cull_shadow(light, view, camera));
    check(backend.draw(camera, {.shading = magenta}));
    check(backend.finish());
    REQUIRE(has_magenta() && glGetError() == GL_NO_ERROR);
    REQUIRE(backend.stats().resident == 4 * plants_in_a_cell && camera.stats().drawn > 0 && light.stats().drawn > 0);
    REQUIRE(backend.gusts({0, 0, 0}) != backend.gusts({3, 0, 3}));
    REQUIRE(sward::gl::field_glsl().find("sward_gust") != std::string_view::npos);

    backend.remove_shading(magenta);
    backend.remove_look(blade_look);
    backend.abandon();
}

void use_scatterer(const sward::gl::BackendOptions& options) {
    const sward::GrassType type = meadow();
    const sward::Placement placement = value_of(sward::make_placement({}, type, type.varieties[0]));
    const auto ground = level_surface({0, 0}, {16, 16});
    std::vector<sward::Instance> expected;
    sward::scatter(placement, *ground, {}, expected);

    sward::gl::Scatterer scatterer = value_of(sward::gl::Scatterer::create(options));
    scatterer = value_of(sward::gl::Scatterer::create(options));
    const sward::GroundTile tile = *sward::cut_tile(placement, *ground, {});
    REQUIRE(value_of(scatterer.scatter({&tile, 1})).at(0) == expected);
    REQUIRE(scatterer.shader_ms() >= 0);
}

}  // namespace

void use_gl() {
    if (!make_context()) {
        std::fputs("compat: EGL gives no OpenGL 4.5 context\n", stderr);
        std::exit(std::getenv("CI") != nullptr ? 1 : 77);
    }
    bind_target();
    const sward::gl::BackendOptions options{.get_proc_address = eglGetProcAddress};
    use_backend(options);
    use_scatterer(options);
}

}  // namespace compat
