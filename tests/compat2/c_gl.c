// A C host that draws in its own OpenGL context.
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include "c_host.h"

enum { side = 64 };

static int make_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 0;
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static void attach(GLenum attachment, GLenum format) {
    GLuint buffer = 0;
    glCreateRenderbuffers(1, &buffer);
    glNamedRenderbufferStorage(buffer, format, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

/// Draws, and counts the pixels that have just these of red, green and blue.
static int count_drawn(sward_backend backend, sward_camera camera, const sward_draw_options* options, int red,
                       int green, int blue) {
    static uint8_t pixels[side * side][4];
    int count = 0;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    CHECK(sward_gl_draw(backend, camera, options));
    glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int i = 0; i < side * side; ++i) {
        count += (pixels[i][0] > 0) == red && (pixels[i][1] > 0) == green && (pixels[i][2] > 0) == blue;
    }
    return count;
}

int main(void) {
    if (!make_context()) return no_driver();
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glViewport(0, 0, side, side);

    sward_backend backend = 0;
    CHECK(sward_gl_create(eglGetProcAddress, &backend));
    const sward_system_desc desc = {.size = sizeof desc, .grass = thin_lawn(), .backend = backend};
    CHECK(sward_set(desc.grass, "wind.strength", "1.5"));
    CHECK(sward_use_grass(backend, desc.grass));
    CHECK(sward_set(backend, "render.rasteriser", "hardware"));
    REQUIRE(number(backend, "wind.strength") == 1.5);
    const sward_system system = four_cells(&desc);

    sward_draw_options options = {.size = sizeof options};
    CHECK(sward_set_plant_hooks(backend, "", 0));
    CHECK(sward_add_shading(backend,
                            "layout(location = 0) out vec4 colour;\n"
                            "void sward_shade(SwardFragment fragment) { colour = vec4(1, 0, 1, 1); }",
                            &options.shading));

    const sward_trampler foot = {{16, 0, 15}, {16, 0, 15}, 0.3};
    const sward_frame frame = {
        .size = sizeof frame, .time = 1, .focus = {16, 1, 16}, .tramplers = &foot, .trampler_count = 1};
    sward_camera_view view = level_view(side);
    sward_camera camera = 0, light = 0;
    CHECK(sward_camera_create(backend, &camera));
    CHECK(sward_camera_create(backend, &light));
    CHECK(sward_update(backend, NULL, &frame));
    CHECK(sward_cull(backend, NULL, camera, &view));
    REQUIRE(count_drawn(backend, camera, &options, 1, 0, 1) > 100);
    CHECK(sward_remove_shading(backend, options.shading));
    const sward_lighting green = {{0, 1, 0}, {0, 2, 0}, {0, 1, 0}, {0, 1, 0}};
    options.shading = 0;
    options.lighting = &green;
    REQUIRE(count_drawn(backend, camera, &options, 0, 1, 0) > 100);
    view.parent = camera;
    CHECK(sward_cull(backend, NULL, light, &view));
    CHECK(sward_finish(backend, NULL));
    REQUIRE(number(backend, "stats.resident") > 0 && number(camera, "stats.drawn") > 0 && glGetError() == GL_NO_ERROR);

    REQUIRE(sward_update(backend, &view, &frame) == SWARD_BAD_INPUT);
    REQUIRE(sward_vulkan_remove_texture(backend, 1) != SWARD_OK);
    options.cascade_count = 5;
    REQUIRE(sward_gl_draw(backend, camera, &options) == SWARD_BAD_INPUT);
    CHECK(sward_destroy(camera));
    CHECK(sward_abandon(backend));
    CHECK(sward_destroy(backend));
    CHECK(sward_destroy(light));
    CHECK(sward_destroy(system));
    CHECK(sward_destroy(desc.grass));
    return 0;
}
