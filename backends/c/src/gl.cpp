#include "backend.hpp"

using namespace sward::c;

#ifdef SWARD_WITH_GL

#include "sward/gl/backend.hpp"

namespace sward::c {
namespace {

class GlBackend final : public BackendOf<gl::Backend> {
public:
    using BackendOf::BackendOf;

    Status update(void* commands, gpu::Frame frame) override {
        refuse_commands(commands);
        frame.wind = wind;
        frame.season = season;
        return backend.update(frame);
    }

    Status cull(void* commands, gpu::Camera& camera, const gpu::CameraView& view, const gpu::Camera* parent) override {
        refuse_commands(commands);
        return parent != nullptr ? backend.cull_shadow(camera, view, *parent) : backend.cull(camera, view);
    }

    Status finish(void* commands) override {
        refuse_commands(commands);
        return backend.finish();
    }

private:
    static void refuse_commands(const void* commands) {
        if (commands != nullptr) throw Failure("commands must be null for OpenGL");
    }
};

}  // namespace
}  // namespace sward::c

sward_result sward_gl_create(sward_proc (*get_proc_address)(const char* name), sward_backend* backend) {
    return guarded("sward_gl_create", [&] {
        given(backend, "backend");
        *backend = add(std::make_shared<GlBackend>(
            require(sward::gl::Backend::create({.get_proc_address = given(get_proc_address, "get_proc_address")}))));
    });
}

sward_result sward_gl_draw(sward_backend backend, sward_camera camera, const sward_draw_options* options) {
    return guarded("sward_gl_draw", [&] {
        const auto object = find_backend<GlBackend>(backend, "OpenGL");
        require(object->backend.draw(*find<CameraObject>(camera), draw_options_of(options)));
    });
}

#else

namespace {
sward_result without_gl(const char* function) {
    return guarded(function, [] { refuse_without("sward::gl"); });
}
}  // namespace

sward_result sward_gl_create(sward_proc (*)(const char*), sward_backend*) { return without_gl(__func__); }
sward_result sward_gl_draw(sward_backend, sward_camera, const sward_draw_options*) { return without_gl(__func__); }

#endif
