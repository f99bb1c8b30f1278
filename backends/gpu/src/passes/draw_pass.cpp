#include "passes/draw_pass.hpp"

#include <cstddef>
#include <utility>

#include "device/host_textures.hpp"
#include "device/uploads.hpp"
#include "draw/draw_uniforms.hpp"

namespace sward::gpu {
namespace {

constexpr std::array<const char*, 3> pass_names{"Sward colour", "Sward depth", "Sward motion"};

/// The compute rasteriser's memory is given back after this many frames that were drawn without it.
constexpr std::uint32_t idle_frames = 60;

void plan_depth_test(PlannedPass& pass) {
    CameraState& camera = *pass.camera;
    const Rasteriser used = camera.stats.rasteriser;
    const bool follows = pass.options.after_depth_pass;
    // The two rasterisers' depths are close, but not equal.
    const bool follows_other = follows && camera.depth_drawn_by.value_or(used) != used;
    if (follows_other) bring_nearer(pass.uniforms);
    if (!follows) camera.depth_drawn_by = used;
    const DepthTest nearer = camera.view.depth.reversed ? DepthTest::greater_or_equal : DepthTest::less_or_equal;
    pass.state = {.depth_test = follows && !follows_other ? DepthTest::equal : nearer,
                  .writes_depth = !follows,
                  .writes_colour = pass.options.pass != Pass::depth,
                  .casts_shadow = camera.casts_shadow};
}

}  // namespace

/// Names and times some of a pass's commands, for the statistics and for the trial.
class DrawPass::Timing {
public:
    Timing(DrawPass& owner, const PlannedPass& pass, GpuTimer& timer, bool timed)
        : group_(owner.device_, pass_names.at(static_cast<std::size_t>(pass.options.pass))),
          timing_(timer, owner.device_, timed) {
        if (const auto frame = pass.takes_turns ? owner.trial_.note_pass(pass.camera->stats.drawn) : std::nullopt) {
            owner.trial_timers_.push_back({*frame, {}});
            trial_timing_.emplace(owner.trial_timers_.back().timer, owner.device_, true);
        }
    }

private:
    Device::DebugGroup group_;
    GpuTimer::Scope timing_;
    std::optional<GpuTimer::Scope> trial_timing_;
};

Status DrawPass::create_objects() {
    Status status = shadings_.create_objects();
    if (status) status = assign(no_shadow_layers_, make_depth_texel(device_, TextureKind::layered));
    if (status) status = assign(no_shadow_atlas_, make_depth_texel(device_, TextureKind::flat));
    if (status) status = assign(no_blade_textures_, make_white_texture(device_));
    if (!status) return status;
    if (!device_.limits.timestamps) trial_.give_up();
    // Compiled now, or the trial would stall a frame in mid-play.
    if (status = setting_ == Rasteriser::hardware ? Status{} : shadings_.create_compute(); !status) {
        if (setting_ == Rasteriser::compute) return status;
        trial_.give_up();
    }
    return hardware_.create_objects();
}

Rasteriser DrawPass::rasteriser(bool casts_shadow) const {
    if (!casts_shadow && shadings_.need_hardware()) return Rasteriser::hardware;
    return setting_ == Rasteriser::automatic ? trial_.current() : setting_;
}

void DrawPass::next_frame() {
    trial_timers_.remove_if([&](TrialTimer& timed) {
        timed.timer.poll(device_);
        if (!timed.timer.in_flight()) trial_.add(timed.frame, timed.timer.latest_ms());
        return !timed.timer.in_flight();
    });
    trial_.next_frame();
    if (rasteriser(true) == Rasteriser::hardware && ++frames_without_compute_ == idle_frames) compute_.release();
}

void DrawPass::add_to(BackendStats& stats) const {
    const Rasteriser chosen = setting_ == Rasteriser::automatic ? trial_.choice() : setting_;
    stats.rasteriser = shadings_.need_hardware() ? Rasteriser::hardware : chosen;
    stats.trial_hardware_ms = trial_.hardware_ms();
    stats.trial_compute_ms = trial_.compute_ms();
    stats.rasteriser_bytes = compute_.bytes();
}

Result<layout::DrawUniforms> DrawPass::uniforms_for(const CameraState& camera, const DrawOptions& options) {
    const ClipOrigin origin = device_.clip_origin();
    if (camera.casts_shadow) casting_origin_ = origin;
    Result<ShadowTexture> shadows = ShadowTexture{};
    if (options.pass == Pass::colour && options.shadows.texture != 0) {
        shadows = describe_shadow_texture(device_, options.shadows);
        if (!shadows) return shadows.error();
        shadows->origin = options.shadows.origin.value_or(casting_origin_.value_or(origin));
    }
    return draw_uniforms(camera, options, *shadows, origin);
}

Status DrawPass::plan_compute(PlannedPass& pass, BandOrder order) {
    const CameraState& camera = *pass.camera;
    const ShadingPrograms& programs = *pass.programs;
    if (camera.rasteriser == Rasteriser::hardware && !pass.options.antialias) return {};
    RasterTarget target = device_.target();
    if (!camera.casts_shadow) target.polygon_offset = {};
    if (pass.options.antialias && target.samples == 1) {
        if (setting_ == Rasteriser::hardware)
            return Error{"antialias needs the compute rasteriser, but render.rasteriser is hardware"};
        if (!programs.hardware_only.empty()) return Error{"antialias is not possible, since " + programs.hardware_only};
    } else if (camera.rasteriser == Rasteriser::hardware || !programs.hardware_only.empty() ||
               !target.can_be_rasterised()) {
        return {};
    }
    if (Status created = shadings_.create_compute(); !created || !programs.compute) return created;
    Result<RasterPass::Job> job = compute_.plan(camera, pass.options, target, *programs.compute, order);
    if (!job) return job.error();
    pass.job = std::move(*job);
    return {};
}

Status DrawPass::choose_rasteriser(PlannedPass& pass, BandOrder order) {
    CameraState& camera = *pass.camera;
    // A shading may have been added since the cull.
    if (!camera.casts_shadow && !camera.depth_drawn_by && shadings_.need_hardware())
        camera.rasteriser = Rasteriser::hardware;
    Status status = plan_compute(pass, order);
    // Only what the host asked of compute can fail for the lack of it.
    if (status || setting_ != Rasteriser::automatic || pass.options.antialias) return status;
    trial_.give_up();
    compute_.release();
    camera.rasteriser = Rasteriser::hardware;
    return {};
}

Status DrawPass::plan_hardware(PlannedPass& pass) {
    const CameraState& camera = *pass.camera;
    for (std::size_t i = 0; i < camera.meshes.size(); ++i) {
        if (!pass.job || !compute_.draws(camera, *camera.meshes[i].mesh)) pass.hardware_meshes.push_back(i);
    }
    if (pass.job && pass.hardware_meshes.empty()) return {};
    return assign(pass.hardware, shadings_.for_hardware(*pass.programs, pass.uniforms.flat_shadows != 0));
}

Result<PlannedPass> DrawPass::plan(const std::shared_ptr<CameraState>& camera, const DrawOptions& options,
                                   BandOrder order, bool timed) {
    PlannedPass pass{camera, camera->culls, options};
    Status status = assign(pass.programs, shadings_.find(*camera, options));
    if (status) status = assign(pass.uniforms, uniforms_for(*camera, options));
    if (status) status = choose_rasteriser(pass, order);
    if (status && !camera->is_empty()) status = plan_hardware(pass);
    if (!status) return status.error();
    camera->stats.draw_calls = 0;
    camera->stats.hardware_meshes = pass.job ? static_cast<std::uint32_t>(pass.hardware_meshes.size()) : 0;
    camera->stats.rasteriser = pass.job ? Rasteriser::compute : Rasteriser::hardware;
    if (camera->is_empty()) return pass;

    plan_depth_test(pass);
    pass.takes_turns = setting_ == Rasteriser::automatic && !shadings_.need_hardware() &&
                       (!options.antialias || !pass.job || pass.job->target.samples > 1);
    CameraState::PassTimers& timers = camera->timers_of(options.pass);
    timers.ran_ahead = pass.job && order == BandOrder::ahead;
    if (pass.job && order == BandOrder::ahead) {
        const Timing timing(*this, pass, timers.ahead, timed);
        compute_.rasterise_ahead(*camera, *pass.job, pass.uniforms, [&] { bind_textures(pass); });
    }
    return pass;
}

void DrawPass::bind_textures(const PlannedPass& pass) const {
    const Shadows& shadows = pass.options.shadows;
    const Sampler sampler{Sampler::Filter::linear,
                          shadows.depth.reversed ? Sampler::Lit::if_greater : Sampler::Lit::if_less};
    const TextureKind given = pass.uniforms.flat_shadows != 0 ? TextureKind::flat : TextureKind::layered;
    const auto bind = [&](std::uint32_t slot, TextureKind kind, const Texture& none) {
        if (pass.uniforms.cascade_count != 0 && kind == given) {
            device_.bind_texture(slot, HostTextureId{shadows.texture}, kind, sampler);
        } else {
            device_.bind_texture(slot, none, sampler);
        }
    };
    bind(0, TextureKind::layered, no_shadow_layers_);
    bind(2, TextureKind::flat, no_shadow_atlas_);
    const std::shared_ptr<const Texture>& atlas = pass.camera->blade_textures;
    device_.bind_texture(1, atlas ? *atlas : no_blade_textures_, {Sampler::Filter::trilinear});
}

void DrawPass::draw(PlannedPass& pass, bool timed) {
    CameraState& camera = *pass.camera;
    if (camera.is_empty()) return;
    const Timing timing(*this, pass, camera.timers_of(pass.options.pass).draws, timed);
    std::uint32_t calls = 0;
    device_.begin_pass(pass.state);
    // The hardware's share goes first, since anti-aliased edges are blended over what is there.
    if (pass.hardware != nullptr) {
        hardware_.begin(camera, pass.uniforms);
        bind_textures(pass);
        // Blades go first: they discard nothing, and so hide meshes' fragments cheaply.
        if (!pass.job) calls += hardware_.draw_blades(camera, *pass.hardware);
        for (const std::size_t mesh : pass.hardware_meshes)
            calls += hardware_.draw_mesh(camera, camera.meshes[mesh], *pass.hardware, pass.options.alpha_to_coverage);
    }
    if (pass.job) {
        frames_without_compute_ = 0;
        // Compute compiles the text as it is for meshes.
        calls += compute_.draw(camera, *pass.job, pass.uniforms, pass.programs->hardware[0].mesh_outputs,
                               [&] { bind_textures(pass); });
    }
    device_.end_pass();
    camera.stats.draw_calls = calls;
}

}  // namespace sward::gpu
