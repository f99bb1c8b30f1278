#include "sward/gl/backend.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "device/host_texture.hpp"
#include "device/mesh_buffers.hpp"
#include "device/program.hpp"
#include "device/staging.hpp"
#include "motion/frame_check.hpp"
#include "passes/cull_pass.hpp"
#include "passes/draw_pass.hpp"
#include "passes/update_timing.hpp"
#include "support/shader_files.hpp"
#include "support/to_glm.hpp"
#include "sward/detail/errors.hpp"

namespace sward::gl {

struct Backend::Parts {
    Parts(std::shared_ptr<Device> opened, ScatterPass scatter, Program trample_program)
        : device(std::move(opened)),
          pages(*device, std::move(scatter)),
          store(pages, device->max_storage_bytes),
          condition_buffer(*device),
          condition(condition_buffer),
          looks([this](const gpu::BakedMesh& mesh) { return MeshBuffers::create(*device, mesh); }),
          trample(*device, std::move(trample_program)),
          cull_pass(*device),
          draw_pass(*device) {
        store.add_ground(intake);
    }

    std::shared_ptr<Device> device;  ///< First, so that it outlives every GL object.
    std::shared_ptr<gpu::DetailRequests> detail_requests = std::make_shared<gpu::DetailRequests>();
    std::shared_ptr<gpu::Intake> intake = std::make_shared<gpu::Intake>(detail_requests);
    RenderSettings settings;
    PageBuffers pages;
    gpu::PatchStore store;
    ConditionBuffer condition_buffer;
    gpu::ConditionStore condition;
    gpu::LookTable looks;
    gpu::WindField wind;
    gpu::WindField previous_wind;
    TramplePass trample;
    GroundColour ground;
    CullPass cull_pass;
    DrawPass draw_pass;
    GpuTimer update_timer;
    double update_cpu_ms = 0;
    bool updated = false;
    std::vector<std::weak_ptr<Camera::State>> cameras;

    /// Runs a call that needs the context.
    template <class Call>
    auto in_context(const Call& call) {
        return detail::without_exceptions([&]() -> decltype(call()) {
            if (Status status = device->check_context(); !status) return status.error();
            return call();
        });
    }

    [[nodiscard]] bool has_culled(const std::shared_ptr<Camera::State>& camera) const {
        return camera && camera->device == device;
    }

    [[nodiscard]] gpu::DetailView detail_view_of(const CameraView& view) const {
        return {gpu::to_glm(view.pose.position), view.distance_scale,
                gpu::detail_scale_of(view) * settings.detail_scale};
    }

    Status cull(std::shared_ptr<Camera::State>& camera, const CameraView& view, const gpu::DetailView& detail_view,
                const CameraView* parent_view) {
        const bool casts_shadow = parent_view != nullptr;
        if (Status status = gpu::validate(view); !status) return status;
        if (!has_culled(camera)) {
            // New, or left over from a backend that has been replaced.
            auto fresh = std::make_shared<Camera::State>();
            fresh->device = device;
            std::erase_if(cameras, [](const auto& known) { return known.expired(); });
            cameras.push_back(fresh);
            camera = std::move(fresh);
        }
        camera->forget_plants();
        camera->view = view;
        camera->detail_view = detail_view;
        camera->casts_shadow = casts_shadow;
        if (casts_shadow) camera->parent_view = *parent_view;
        if (!casts_shadow) detail_requests->note_cull(camera, view);
        camera->rasteriser = draw_pass.rasteriser(casts_shadow);
        return cull_pass.cull(*camera, {store, pages, looks, settings, wind, previous_wind, trample, condition,
                                        condition_buffer, ground});
    }

    [[nodiscard]] PatchContent content() const {
        return settings.gpu_scatter ? PatchContent::tiles : PatchContent::instances;
    }

    /// Follows the store's update, which takes the commits.
    Status update_condition() {
        for (gpu::Ground& each : store.grounds()) condition.apply(each.id(), each.condition_changes());
        Status status = condition.flush();
        for (const gpu::Ground& each : store.grounds()) {
            if (status) status = each.intake().take_fault();
        }
        return status;
    }
};

Backend::Backend(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Backend::Backend(Backend&&) noexcept = default;
Backend& Backend::operator=(Backend&&) noexcept = default;
Backend::~Backend() = default;

Result<Backend> Backend::create(const BackendOptions& options) {
    return detail::without_exceptions([&]() -> Result<Backend> {
        const Result<std::shared_ptr<Device>> device = Device::open(options);
        if (!device) return device.error();
        Result<ScatterPass> scatter = ScatterPass::create(**device);
        if (!scatter) return scatter.error();
        Result<Program> trample = make_compute_program(**device, {"trample.glsl"});
        if (!trample) return trample.error();

        Backend backend(std::make_unique<Parts>(*device, std::move(*scatter), std::move(*trample)));
        Status status = backend.set_settings(options.settings);
        if (status) status = backend.parts_->pages.create_objects();
        if (status) status = backend.parts_->cull_pass.create_objects();
        if (status) status = backend.parts_->draw_pass.create_objects();
        if (!status) return status.error();
        return backend;
    });
}

std::shared_ptr<Renderer> Backend::renderer() const { return parts_->intake; }

Result<AddedGround> Backend::add_ground(const GroundTransform& transform) {
    return detail::without_exceptions([&]() -> Result<AddedGround> {
        if (const Status status = gpu::validate(transform); !status) return Error{"transform" + status.error().message};
        const auto intake = std::make_shared<gpu::Intake>(parts_->detail_requests);
        intake->set_content(parts_->content());
        intake->set_transform(gpu::rigid(transform));
        return AddedGround{parts_->store.add_ground(intake), intake};
    });
}

Status Backend::remove_ground(GroundId ground) {
    return parts_->in_context([&]() -> Status {
        if (ground == GroundId::first) return Error{"the first ground can't be removed"};
        if (parts_->store.find_ground(ground) == nullptr)
            return Error{"ground " + std::to_string(static_cast<std::uint32_t>(ground)) + " is none of this backend's"};
        parts_->store.remove_ground(ground);
        parts_->condition.remove(ground);
        return parts_->condition.flush();
    });
}

Status Backend::set_look(LookHandle handle, const Look& look) {
    return parts_->in_context([&] {
        Status status = parts_->looks.set(handle, look);
        if (status) parts_->detail_requests->set_look(handle, look);
        return status;
    });
}

void Backend::remove_look(LookHandle handle) {
    parts_->looks.remove(handle);
    parts_->detail_requests->remove_look(handle);
}

RenderSettings Backend::settings() const { return parts_->settings; }

Status Backend::set_settings(const RenderSettings& settings) {
    return detail::without_exceptions([&]() -> Status {
        if (Status status = validate(settings); !status) return status;
        parts_->settings = settings;
        parts_->detail_requests->set_settings(settings);
        parts_->draw_pass.set_rasteriser(settings.rasteriser);
        parts_->device->debug_groups = settings.debug_groups;
        for (const gpu::Ground& ground : parts_->store.grounds()) ground.intake().set_content(parts_->content());
        return {};
    });
}

Result<Shading> Backend::add_shading(std::string_view glsl) { return add_shading_with(glsl, {}); }

Result<Shading> Backend::add_shading_with(std::string_view glsl, const ShadingOptions& options) {
    return parts_->in_context([&] { return parts_->draw_pass.add_shading(glsl, options); });
}

void Backend::remove_shading(Shading shading) { parts_->draw_pass.remove_shading(shading); }

Status Backend::set_plant_hooks(std::string_view glsl, float reach) {
    return parts_->in_context([&] { return parts_->cull_pass.set_plant_hooks(glsl, reach); });
}

Status Backend::update(const Frame& frame) {
    Parts& parts = *parts_;
    return parts.in_context([&]() -> Status {
        if (Status status = gpu::validate_frame(frame); !status) return status;
        if (Status status = check_ground_texture(*parts.device, frame.ground.texture); !status) return status;
        if (Status status = gpu::place_grounds(frame.grounds, parts.store); !status) return status;
        const DebugGroup group(*parts.device, "Sward update");
        StateGuard state(*parts.device);
        UpdateTiming timing(parts.update_timer, parts.update_cpu_ms, parts.pages, *parts.device, state,
                            parts.settings.timers);

        // Asking the driver what has finished makes it flush, so all of that comes before the first command.
        parts.update_timer.take_next(*parts.device, state);
        parts.device->staging->trim();
        parts.cull_pass.trim();
        parts.draw_pass.next_frame(state);
        parts.ground = frame.ground;
        parts.previous_wind = parts.wind;
        parts.wind.advance(frame);
        if (!std::exchange(parts.updated, true)) parts.previous_wind = parts.wind;
        parts.detail_requests->advance(frame.time - parts.previous_wind.time());
        parts.pages.poll(state);
        parts.pages.timed = parts.settings.timers;
        const Status stored = parts.store.update(frame.tick);
        timing.start_gpu();
        const Status trampled = parts.trample.advance(state, frame, frame.time - parts.previous_wind.time(),
                                                      parts.settings, parts.store.grounds());
        const Status conditioned = parts.update_condition();
        if (!stored) return stored;
        return trampled ? conditioned : trampled;
    });
}

Status Backend::cull(Camera& camera, const CameraView& view) {
    return parts_->in_context([&] { return parts_->cull(camera.state_, view, parts_->detail_view_of(view), nullptr); });
}

Status Backend::cull_shadow(Camera& camera, const CameraView& view, const Camera& parent) {
    return parts_->in_context([&]() -> Status {
        if (&camera == &parent) return Error{"a shadow camera can't be its own parent"};
        if (!parts_->has_culled(parent.state_)) return Error{"cull the parent camera before its shadow cameras"};
        return parts_->cull(camera.state_, view, parent.state_->detail_view, &parent.state_->view);
    });
}

Status Backend::cull_shadow_ahead(Camera& camera, const CameraView& view, const CameraView& parent_view) {
    return parts_->in_context([&]() -> Status {
        if (Status status = gpu::validate(parent_view); !status) return Error{"parent_view." + status.error().message};
        return parts_->cull(camera.state_, view, parts_->detail_view_of(parent_view), &parent_view);
    });
}

Status Backend::draw(const Camera& camera, const DrawOptions& options) {
    return parts_->in_context([&]() -> Status {
        if (!parts_->has_culled(camera.state_)) return Error{"cull a camera with this backend before drawing it"};
        return parts_->draw_pass.draw(*camera.state_, options, parts_->settings.timers);
    });
}

Status Backend::finish() {
    Parts& parts = *parts_;
    return parts.in_context([&]() -> Status {
        StateGuard state(*parts.device);
        parts.device->gl.Finish();
        parts.pages.poll(state);
        Status stored = parts.store.poll();
        parts.update_timer.poll(*parts.device, state);
        for (const auto& known : parts.cameras) {
            const std::shared_ptr<Camera::State> camera = known.lock();
            if (!camera) continue;
            camera->poll(state);
            if (!camera->newest_counts_owed) continue;
            camera->request_counts();
            parts.device->gl.Finish();
            camera->poll(state);
        }
        return stored;
    });
}

void Backend::abandon() { parts_->device->gl.abandoned = true; }

BackendStats Backend::stats() const {
    const gpu::StoreStats store = parts_->store.stats();
    const GpuTimer& scatter = parts_->pages.scatter_timer();
    BackendStats stats{.patches = store.patches,
                       .resident = store.resident,
                       .pending_patches = store.pending_patches,
                       .lost_patches = store.lost_patches,
                       .instance_bytes = store.page_bytes,
                       .scratch_bytes = parts_->device->gl.bytes - store.page_bytes,
                       .staged_bytes = store.staged_bytes,
                       .gl_objects = parts_->device->gl.objects,
                       .update_ms = parts_->update_timer.latest_ms(),
                       .scatter_ms = scatter.latest_ms(),
                       .total_scatter_ms = scatter.total_ms()};
    parts_->draw_pass.add_to(stats);
    stats.update_cpu_ms = parts_->update_cpu_ms;
    stats.condition_bytes = parts_->condition_buffer.bytes();
    stats.timed_updates = parts_->update_timer.times_taken();
    return stats;
}

std::array<float, 12> Backend::gusts(const Vec3d& origin) const {
    layout::Motion motion{};
    parts_->wind.write(motion, gpu::to_glm(origin));
    std::array<float, 12> values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = motion.gusts[i / 4][static_cast<int>(i % 4)];
    return values;
}

std::string_view field_glsl() {
    static const std::string text = std::string(gpu::shader_file("gust_layers.glsl"))
                                        .append(gpu::shader_file("field.glsl"))
                                        .append(gpu::shader_file("lamp.glsl"))
                                        .append(gpu::shader_file("far_ground.glsl"));
    return text;
}

}  // namespace sward::gl
