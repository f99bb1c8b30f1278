#include "sward/gl/backend.hpp"

#include "driver/device.hpp"
#include "front_end.hpp"
#include "sward/detail/errors.hpp"

namespace sward::gl {

struct Backend::Parts {
    std::shared_ptr<Device> device;
    std::unique_ptr<gpu::FrontEnd> front;
};

Backend::Backend(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Backend::Backend(Backend&&) noexcept = default;
Backend& Backend::operator=(Backend&&) noexcept = default;
Backend::~Backend() = default;

Result<Backend> Backend::create(const BackendOptions& options) {
    return detail::without_exceptions([&]() -> Result<Backend> {
        const Result<std::shared_ptr<Device>> device = Device::open(options);
        if (!device) return device.error();
        // OpenGL lets a driver have none.
        if ((*device)->context().integer(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) < 1) {
            return Error{
                "the OpenGL context's vertex shaders can't read storage buffers (GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS "
                "is 0)",
                ErrorKind::unsupported};
        }
        Result<std::unique_ptr<gpu::FrontEnd>> front = gpu::FrontEnd::create(*device, options.settings);
        if (!front) return front.error();
        return Backend(std::make_unique<Parts>(Parts{*device, std::move(*front)}));
    });
}

std::shared_ptr<Renderer> Backend::renderer() const { return parts_->front->renderer(); }
Result<AddedGround> Backend::add_ground(const GroundTransform& transform) {
    return parts_->front->add_ground(transform);
}
Status Backend::remove_ground(GroundId ground) { return parts_->front->remove_ground(ground); }

Status Backend::set_look(LookHandle handle, const Look& look) { return parts_->front->set_look(handle, look); }
void Backend::remove_look(LookHandle handle) { parts_->front->remove_look(handle); }

RenderSettings Backend::settings() const { return parts_->front->settings(); }
Status Backend::set_settings(const RenderSettings& settings) { return parts_->front->set_settings(settings); }

Result<Shading> Backend::add_shading(std::string_view glsl) { return add_shading_with(glsl, {}); }
Result<Shading> Backend::add_shading_with(std::string_view glsl, const ShadingOptions& options) {
    return parts_->front->add_shading(glsl, options);
}
void Backend::remove_shading(Shading shading) { parts_->front->remove_shading(shading); }
Status Backend::set_plant_hooks(std::string_view glsl, float reach) {
    return parts_->front->set_plant_hooks(glsl, reach);
}

Status Backend::update(const Frame& frame) { return parts_->front->update(frame); }

Status Backend::cull(Camera& camera, const CameraView& view) { return parts_->front->cull(camera, view); }
Status Backend::cull_shadow(Camera& camera, const CameraView& view, const Camera& parent) {
    return parts_->front->cull_shadow(camera, view, parent);
}
Status Backend::cull_shadow_ahead(Camera& camera, const CameraView& view, const CameraView& parent_view) {
    return parts_->front->cull_shadow_ahead(camera, view, parent_view);
}

Status Backend::draw(const Camera& camera, const DrawOptions& options) { return parts_->front->draw(camera, options); }

Status Backend::finish() {
    return detail::without_exceptions([&] {
        Status status;
        // The first round may have to ask for counts that had no room to come back.
        for (int round = 0; status && round < 2; ++round) {
            status = parts_->device->check();
            if (status) parts_->device->context().gl.Finish();
            if (status) status = parts_->front->collect();
        }
        return status;
    });
}

void Backend::abandon() { parts_->device->context().gl.abandoned = true; }

BackendStats Backend::stats() const { return parts_->front->stats(); }
std::array<float, 12> Backend::gusts(const Vec3d& origin) const { return parts_->front->gusts(origin); }

}  // namespace sward::gl
