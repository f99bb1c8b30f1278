// A host that chooses the compute rasteriser, lets it run a shading that discards, and culls its shadows first.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <sward/gl/backend.hpp>

#include "../compat/host.hpp"
#include "gl_context.hpp"
#include "no_driver.hpp"

using namespace compat;

namespace {

constexpr int side = 64;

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

}  // namespace

int main() {
    if (!make_context()) return no_driver();
    bind_target();
    sward::gl::Backend backend = value_of(sward::gl::Backend::create(
        {.get_proc_address = eglGetProcAddress, .settings = {.rasteriser = sward::gl::Rasteriser::compute}}));
    sward::System system = four_cells({.renderer = backend.renderer()});
    settle(system);
    const sward::gl::Shading shading = value_of(backend.add_shading_with(
        "out vec4 colour; void sward_shade(SwardFragment f) { if (f.alpha < 0.5) discard; colour = vec4(1.0); }",
        {.approximate = true}));

    // Script bindings take these by address, which an overload would make ambiguous.
    [[maybe_unused]] const auto add_shading = &sward::gl::Backend::add_shading;
    [[maybe_unused]] const auto cull_shadow = &sward::gl::Backend::cull_shadow;

    sward::gl::Camera camera;
    sward::gl::Camera caster;
    const sward::gl::CameraView view{.pose = {.position = {16, 0.3, 16}}, .depth = {.orthographic = true}};
    check(backend.update({}));
    check(backend.cull_shadow_ahead(caster, view, view));
    check(backend.cull(camera, view));
    check(backend.draw(camera, {.shading = shading, .shadows = {.origin = sward::gl::ClipOrigin::lower_left}}));
    check(backend.finish());
    REQUIRE(camera.stats().drawn > 0 && camera.stats().rasteriser == sward::gl::Rasteriser::compute);
    REQUIRE(caster.stats().drawn > 0);
    REQUIRE(backend.stats().rasteriser_bytes > 0 && glGetError() == GL_NO_ERROR);
}
