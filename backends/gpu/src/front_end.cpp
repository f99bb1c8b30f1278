#include "front_end.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "device/host_textures.hpp"
#include "motion/frame_check.hpp"
#include "passes/shaders.hpp"
#include "passes/update_timing.hpp"
#include "support/to_glm.hpp"
#include "sward/detail/errors.hpp"

namespace sward::gpu {

template <class Call>
auto FrontEnd::on_device(const Call& call) {
    return detail::without_exceptions([&]() -> decltype(call()) {
        if (Status status = device_->check(); !status) return status.error();
        const Device::Scope scope(*device_);
        return call();
    });
}

FrontEnd::FrontEnd(std::shared_ptr<Device> device, ScatterPass scatter, Program trample)
    : device_(std::move(device)),
      pages_(*device_, std::move(scatter)),
      store_(pages_, device_->limits.max_storage_bytes),
      condition_buffer_(*device_),
      condition_(condition_buffer_),
      looks_(*device_),
      trample_(*device_, std::move(trample)),
      cull_pass_(*device_),
      draw_pass_(*device_) {
    store_.add_ground(intake_);
}

Result<std::unique_ptr<FrontEnd>> FrontEnd::create(const std::shared_ptr<Device>& device,
                                                   const RenderSettings& settings) {
    return detail::without_exceptions([&]() -> Result<std::unique_ptr<FrontEnd>> {
        Result<ScatterPass> scatter = ScatterPass::create(*device);
        if (!scatter) return scatter.error();
        Result<Program> trample = device->make_compute_program(shaders::trample());
        if (!trample) return trample.error();
        auto front = std::make_unique<FrontEnd>(device, std::move(*scatter), std::move(*trample));
        Status status = front->set_settings(settings);
        if (status) status = front->pages_.create_objects();
        if (status) status = front->cull_pass_.create_objects();
        if (status) status = front->draw_pass_.create_objects();
        if (!status) return status.error();
        return front;
    });
}

PatchContent FrontEnd::content() const { return settings_.gpu_scatter ? PatchContent::tiles : PatchContent::instances; }

Result<AddedGround> FrontEnd::add_ground(const GroundTransform& transform) {
    return detail::without_exceptions([&]() -> Result<AddedGround> {
        if (const Status status = validate(transform); !status) return Error{"transform" + status.error().message};
        const auto intake = std::make_shared<Intake>(detail_requests_);
        intake->set_content(content());
        intake->set_transform(rigid(transform));
        return AddedGround{store_.add_ground(intake), intake};
    });
}

Status FrontEnd::remove_ground(GroundId ground) {
    return on_device([&]() -> Status {
        if (ground == GroundId::first) return Error{"the first ground can't be removed"};
        if (store_.find_ground(ground) == nullptr)
            return Error{"ground " + std::to_string(static_cast<std::uint32_t>(ground)) + " is none of this backend's"};
        store_.remove_ground(ground);
        condition_.remove(ground);
        return condition_.flush();
    });
}

Status FrontEnd::set_look(LookHandle handle, const Look& look) {
    return on_device([&] {
        Status status = looks_.set(handle, look);
        if (status) detail_requests_->set_look(handle, look);
        return status;
    });
}

void FrontEnd::remove_look(LookHandle handle) {
    looks_.remove(handle);
    detail_requests_->remove_look(handle);
}

Status FrontEnd::set_settings(const RenderSettings& settings) {
    return detail::without_exceptions([&]() -> Status {
        if (Status status = gl::validate(settings); !status) return status;
        settings_ = settings;
        detail_requests_->set_settings(settings);
        draw_pass_.set_rasteriser(settings.rasteriser);
        device_->debug_groups = settings.debug_groups;
        for (const Ground& ground : store_.grounds()) ground.intake().set_content(content());
        return {};
    });
}

Result<Shading> FrontEnd::add_shading(std::string_view glsl, const ShadingOptions& options) {
    return on_device([&] { return draw_pass_.shadings().add(glsl, options); });
}

Status FrontEnd::set_plant_hooks(std::string_view glsl, float reach) {
    return on_device([&] { return cull_pass_.set_plant_hooks(glsl, reach); });
}

Status FrontEnd::update_condition() {
    for (Ground& each : store_.grounds()) condition_.apply(each.id(), each.condition_changes());
    Status status = condition_.flush();
    for (const Ground& each : store_.grounds()) {
        if (status) status = each.intake().take_fault();
    }
    return status;
}

Status FrontEnd::update(const Frame& frame) {
    return on_device([&]() -> Status {
        if (Status status = validate_frame(frame); !status) return status;
        if (Status status = check_ground_texture(*device_, frame.ground); !status) return status;
        if (Status status = place_grounds(frame.grounds, store_); !status) return status;
        const Device::DebugGroup group(*device_, "Sward update");
        UpdateTiming timing(update_timer_, update_cpu_ms_, pages_, *device_, settings_.timers);

        // Asking the driver what has finished makes it flush, so all of that comes before the first command.
        update_timer_.take_next(*device_);
        device_->staging().trim();
        cull_pass_.trim();
        draw_pass_.next_frame();
        ground_ = frame.ground;
        season_ = frame.season;
        previous_wind_ = wind_;
        wind_.advance(frame);
        if (!std::exchange(updated_, true)) previous_wind_ = wind_;
        const double elapsed = frame.time - previous_wind_.time();
        detail_requests_->advance(elapsed);
        pages_.poll();
        pages_.timed = settings_.timers;
        Status stored = store_.update(frame.tick);
        timing.start_gpu();
        const Status trampled = trample_.advance(frame, elapsed, settings_, store_.grounds());
        const Status conditioned = update_condition();
        if (!stored) return stored;
        return trampled ? conditioned : trampled;
    });
}

bool FrontEnd::has_culled(const Camera& camera) const { return camera.state_ && camera.state_->device == device_; }

DetailView FrontEnd::detail_view_of(const CameraView& view) const {
    return {to_glm(view.pose.position), view.distance_scale, detail_scale_of(view) * settings_.detail_scale};
}

Status FrontEnd::run_cull(Camera& camera, const CameraView& view, const DetailView& detail_view,
                          const CameraView* parent_view) {
    const bool casts_shadow = parent_view != nullptr;
    if (Status status = validate(view); !status) return status;
    if (!has_culled(camera)) {
        // New, or left over from a backend that has been replaced.
        auto fresh = std::make_shared<CameraState>();
        fresh->device = device_;
        std::erase_if(cameras_, [](const auto& known) { return known.expired(); });
        cameras_.push_back(fresh);
        camera.state_ = std::move(fresh);
    }
    CameraState& state = *camera.state_;
    state.forget_plants();
    state.view = view;
    state.detail_view = detail_view;
    state.casts_shadow = casts_shadow;
    if (casts_shadow) state.parent_view = *parent_view;
    if (!casts_shadow) detail_requests_->note_cull(camera.state_, view);
    state.rasteriser = draw_pass_.rasteriser(casts_shadow);
    // It may have been deleted since the update.
    if (Status status = check_ground_texture(*device_, ground_); !status) return status;
    return cull_pass_.cull(state,
                           {store_, looks_, settings_, wind_, previous_wind_, trample_.maps(), condition_, ground_,
                            season_, cull_pass_.host_reach(), device_->limits.max_storage_bytes},
                           {pages_, trample_.texture(), condition_buffer_.texture()});
}

Status FrontEnd::cull(Camera& camera, const CameraView& view) {
    return on_device([&] { return run_cull(camera, view, detail_view_of(view), nullptr); });
}

Status FrontEnd::cull_shadow(Camera& camera, const CameraView& view, const Camera& parent) {
    return on_device([&]() -> Status {
        if (&camera == &parent) return Error{"a shadow camera can't be its own parent"};
        if (!has_culled(parent)) return Error{"cull the parent camera before its shadow cameras"};
        return run_cull(camera, view, parent.state_->detail_view, &parent.state_->view);
    });
}

Status FrontEnd::cull_shadow_ahead(Camera& camera, const CameraView& view, const CameraView& parent_view) {
    return on_device([&]() -> Status {
        if (Status status = validate(parent_view); !status) return Error{"parent_view." + status.error().message};
        return run_cull(camera, view, detail_view_of(parent_view), &parent_view);
    });
}

Result<PlannedPass> FrontEnd::plan(const Camera& camera, const DrawOptions& options, BandOrder order) {
    if (!has_culled(camera)) return Error{"cull a camera with this backend before drawing it"};
    return draw_pass_.plan(camera.state_, options, order, settings_.timers);
}

Status FrontEnd::draw(const Camera& camera, const DrawOptions& options) {
    return on_device([&]() -> Status {
        Result<PlannedPass> pass = plan(camera, options, BandOrder::in_turn);
        if (!pass) return pass.error();
        draw_pass_.draw(*pass, settings_.timers);
        return {};
    });
}

Result<PlannedPass> FrontEnd::plan_ahead(const Camera& camera, const DrawOptions& options) {
    return on_device([&] { return plan(camera, options, BandOrder::ahead); });
}

Status FrontEnd::draw(PlannedPass& pass) {
    return on_device([&]() -> Status {
        if (pass.camera->device != device_) return Error{"the pass was prepared by another backend"};
        if (pass.cull != pass.camera->culls)
            return Error{"the camera has been culled again since the pass was prepared"};
        draw_pass_.draw(pass, settings_.timers);
        return {};
    });
}

Status FrontEnd::collect() {
    return on_device([&] {
        pages_.poll();
        Status stored = store_.poll();
        update_timer_.poll(*device_);
        for (const auto& known : cameras_) {
            const std::shared_ptr<CameraState> camera = known.lock();
            if (camera) camera->poll();
            if (camera && camera->newest_counts_owed) camera->request_counts();
        }
        return stored;
    });
}

BackendStats FrontEnd::stats() const {
    const StoreStats store = store_.stats();
    const GpuTimer& scatter = pages_.scatter_timer();
    BackendStats stats{.patches = store.patches,
                       .resident = store.resident,
                       .pending_patches = store.pending_patches,
                       .lost_patches = store.lost_patches,
                       .instance_bytes = store.page_bytes,
                       .scratch_bytes = device_->bytes() - store.page_bytes,
                       .staged_bytes = store.staged_bytes,
                       .gl_objects = device_->objects(),
                       .update_ms = update_timer_.latest_ms(),
                       .scatter_ms = scatter.latest_ms(),
                       .total_scatter_ms = scatter.total_ms(),
                       .update_cpu_ms = update_cpu_ms_,
                       .timed_updates = update_timer_.times_taken(),
                       .condition_bytes = condition_buffer_.bytes()};
    draw_pass_.add_to(stats);
    return stats;
}

std::array<float, 12> FrontEnd::gusts(const Vec3d& origin) const {
    layout::Motion motion{};
    wind_.write(motion, to_glm(origin));
    std::array<float, 12> values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = motion.gusts[i / 4][static_cast<int>(i % 4)];
    return values;
}

}  // namespace sward::gpu
