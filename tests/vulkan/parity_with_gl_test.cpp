// One scene from both backends, in one program.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "gpu.hpp"
#include "headless_context.hpp"
#include "picture/field.hpp"
#include "sward/gl/backend.hpp"
#include "sward/presets.hpp"

namespace sward::testing {
namespace {

using BothBackends = GpuTest;

constexpr TargetShape scene_shape{.width = 256, .height = 144};

/// The meadow preset in the wind, with a cut and a trail, on whichever target is bound.
template <class AnyBackend>
void draw_scene(AnyBackend& backend, gl::Rasteriser rasteriser) {
    const Planting planting = value_of(plant_presets({{.preset = "meadow"}}));
    ASSERT_TRUE(succeeded(backend.set_settings({.rasteriser = rasteriser})));
    ASSERT_TRUE(succeeded(set_looks(backend, planting)));
    System system = level_system(backend.renderer(), planting.types, 12);
    ASSERT_TRUE(system.condition().cut({Circle{{1, 2}, 1}}, 0.1) && system.tick());
    const gl::Trampler ball{{-2, 0.3, 3}, {0, 0.3, 1}, 0.5F};
    gl::Camera camera;
    Status status = backend.update({.time = 7, .tramplers = {&ball, 1}});
    if (status)
        status = backend.cull(camera, view_from({0, 1.7, 6}, {0, 0, 0}, {.depth = fine_depth, .target = scene_shape}));
    if (status) status = backend.draw(camera);
    EXPECT_TRUE(succeeded(status));
}

Image from_opengl(gl::Rasteriser rasteriser) {
    const gl::HeadlessContext context = value_of(gl::HeadlessContext::create());
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (const auto& [point, format] :
         {std::pair<GLenum, GLenum>{GL_COLOR_ATTACHMENT0, GL_RGBA32F}, {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F}}) {
        GLuint buffer = 0;
        glCreateRenderbuffers(1, &buffer);
        glNamedRenderbufferStorage(buffer, format, scene_shape.width, scene_shape.height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
    }
    glViewport(0, 0, scene_shape.width, scene_shape.height);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glClearDepth(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl::Backend backend = value_of(gl::Backend::create({.get_proc_address = gl::HeadlessContext::get_proc_address}));
    draw_scene(backend, rasteriser);
    Image image = Image::blank(scene_shape.width, scene_shape.height);
    glReadPixels(0, 0, image.width, image.height, GL_RGBA, GL_FLOAT, image.pixels.data());
    save_if_asked(image);
    return image;
}

TEST_F(BothBackends, DrawTheSameMeadow) {
    for (const gl::Rasteriser rasteriser : {gl::Rasteriser::hardware, gl::Rasteriser::compute}) {
        SCOPED_TRACE(rasteriser == gl::Rasteriser::hardware ? "hardware" : "compute");
        const Image expected = from_opengl(rasteriser);
        const Target target(scene_shape);
        target.begin(fine_depth);
        Backend backend = value_of(Backend::create(backend_options()));
        draw_scene(backend, rasteriser);
        const Image found = target.read();
        EXPECT_GT(expected.covered(), 15'000);
        EXPECT_NEAR(found.covered() / expected.covered(), 1, 0.005);
        EXPECT_LT(differing(expected, found, 0.02F), scene_shape.width * scene_shape.height / 100);
    }
}

}  // namespace
}  // namespace sward::testing
