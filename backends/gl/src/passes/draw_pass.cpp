#include "passes/draw_pass.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "device/host_texture.hpp"
#include "draw/draw_uniforms.hpp"
#include "support/shader_files.hpp"

namespace sward::gl {
namespace {

/// Of the compatibility profile, which the function table's header leaves out.
constexpr GLenum alpha_test = 0x0BC0;
constexpr GLenum polygon_stipple = 0x0B42;

constexpr std::array<const char*, 3> pass_names{"Sward colour", "Sward depth", "Sward motion"};

constexpr std::array<const char*, 3> pass_shaders{"draw/shade_colour.glsl", "draw/shade_depth.glsl",
                                                  "draw/shade_motion.glsl"};

/// The compute rasteriser's memory is given back after this many frames that were drawn without it.
constexpr std::uint32_t idle_frames = 60;

std::string_view built_in_shading(Pass pass) {
    return gpu::shader_file(pass_shaders.at(static_cast<std::size_t>(pass)));
}

}  // namespace

Status DrawPass::create_objects() {
    // OpenGL lets a driver have none.
    if (device_.integer(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) < 1) {
        return Error{
            "the OpenGL context's vertex shaders can't read storage buffers (GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS is 0)",
            ErrorKind::unsupported};
    }
    for (const auto& [programs, pass] : {std::pair{&shadings_[Shading::built_in], Pass::colour},
                                         std::pair{&depth_, Pass::depth}, std::pair{&motion_, Pass::motion}}) {
        programs->glsl = built_in_shading(pass);
        if (const auto compiled = hardware_programs(*programs, false); !compiled) return compiled.error();
    }
    no_shadow_layers_ = make_depth_texel(device_, GL_TEXTURE_2D_ARRAY);
    no_shadow_atlas_ = make_depth_texel(device_, GL_TEXTURE_2D);
    const Gl& gl = device_.gl;
    for (const auto& [sampler, lit] :
         {std::pair{&shadow_sampler_, GL_LEQUAL}, std::pair{&reversed_shadow_sampler_, GL_GEQUAL}}) {
        *sampler = make_sampler(device_, GL_LINEAR, GL_CLAMP_TO_EDGE);
        gl.SamplerParameteri(sampler->name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        gl.SamplerParameteri(sampler->name(), GL_TEXTURE_COMPARE_FUNC, lit);
    }
    // Compiled now, or the trial would stall a frame in mid-play.
    if (const Status status = setting_ == Rasteriser::hardware ? Status{} : create_compute(); !status) {
        if (setting_ == Rasteriser::compute) return status;
        trial_.give_up();
    }
    return hardware_.create_objects();
}

Status DrawPass::create_compute() {
    for (Programs* programs : {&shadings_[Shading::built_in], &depth_, &motion_}) {
        if (programs->compute) continue;
        Result<RasterPass::Programs> compiled =
            programs == &depth_ ? compute_.compile_depth() : compute_.compile(programs->glsl, false);
        if (!compiled) return compiled.error();
        programs->compute = std::move(*compiled);
    }
    return compute_.create_objects();
}

Result<Shading> DrawPass::add_shading(std::string_view glsl, const ShadingOptions& options) {
    Programs programs{std::string(glsl), {}, {}, {}};
    if (const auto compiled = hardware_programs(programs, false); !compiled) return compiled.error();
    if (Result<RasterPass::Programs> compute = compute_.compile(glsl, options.approximate)) {
        programs.compute = std::move(*compute);
    } else {
        programs.hardware_only = "the compute rasteriser can't run this shading: " + compute.error().message;
        if (options.approximate) return Error{programs.hardware_only};
    }
    const auto shading = static_cast<Shading>(++last_shading_);
    shadings_[shading] = std::move(programs);
    return shading;
}

void DrawPass::remove_shading(Shading shading) {
    if (shading != Shading::built_in) shadings_.erase(shading);
}

// A depth pass can't know which shading will follow it, and has to match that to the bit.
bool DrawPass::needs_hardware() const {
    return std::ranges::any_of(shadings_, [](const auto& shading) { return !shading.second.hardware_only.empty(); });
}

Rasteriser DrawPass::rasteriser(bool casts_shadow) const {
    if (!casts_shadow && needs_hardware()) return Rasteriser::hardware;
    return setting_ == Rasteriser::automatic ? trial_.current() : setting_;
}

void DrawPass::next_frame(StateGuard& state) {
    trial_timers_.remove_if([&](TrialTimer& timed) {
        timed.timer.poll(device_, state);
        if (!timed.timer.in_flight()) trial_.add(timed.frame, timed.timer.latest_ms());
        return !timed.timer.in_flight();
    });
    trial_.next_frame();
    if (rasteriser(true) == Rasteriser::hardware && ++frames_without_compute_ == idle_frames) compute_.release();
}

void DrawPass::add_to(BackendStats& stats) const {
    const Rasteriser chosen = setting_ == Rasteriser::automatic ? trial_.choice() : setting_;
    stats.rasteriser = needs_hardware() ? Rasteriser::hardware : chosen;
    stats.trial_hardware_ms = trial_.hardware_ms();
    stats.trial_compute_ms = trial_.compute_ms();
    stats.rasteriser_bytes = compute_.bytes();
}

Result<const HardwarePass::Programs*> DrawPass::hardware_programs(Programs& programs, bool flat_shadows) {
    HardwarePass::Programs& wanted = programs.hardware[flat_shadows ? 1 : 0];
    if (wanted.blades) return &wanted;
    Result<HardwarePass::Programs> compiled = hardware_.compile(programs.glsl, flat_shadows);
    if (!compiled) return compiled.error();
    wanted = std::move(*compiled);
    return &wanted;
}

Result<DrawPass::Programs*> DrawPass::programs_for(const Camera::State& camera, const DrawOptions& options) {
    if (options.pass == Pass::depth) return &depth_;
    if (options.pass == Pass::motion) {
        if (camera.stride() == layout::plant_words) {
            return Error{"the motion pass needs a camera that was culled with CameraView::previous set"};
        }
        return &motion_;
    }
    if (options.pass != Pass::colour) return Error{"DrawOptions::pass is not a Pass"};
    const auto found = shadings_.find(options.shading);
    if (found != shadings_.end()) return &found->second;
    return Error{"this backend has no shading " + std::to_string(static_cast<std::uint32_t>(options.shading))};
}

Result<std::optional<RasterPass::Job>> DrawPass::compute_job(const Camera::State& camera, const DrawOptions& options,
                                                             const Programs& programs) {
    using MaybeJob = std::optional<RasterPass::Job>;
    if (camera.rasteriser == Rasteriser::hardware && !options.antialias) return MaybeJob{};
    BoundTarget target = query_target(device_);
    if (!camera.casts_shadow) target.polygon_offset = {};
    if (options.antialias && target.samples == 1) {
        if (setting_ == Rasteriser::hardware)
            return Error{"antialias needs the compute rasteriser, but render.rasteriser is hardware"};
        if (!programs.hardware_only.empty()) return Error{"antialias is not possible, since " + programs.hardware_only};
    } else if (camera.rasteriser == Rasteriser::hardware || !programs.hardware_only.empty() ||
               !target.can_be_rasterised()) {
        return MaybeJob{};
    }
    if (Status created = create_compute(); !created) return created.error();
    if (!programs.compute) return MaybeJob{};
    const Result<RasterPass::Job> job = compute_.plan(camera, options, target, *programs.compute);
    if (!job) return job.error();
    if (Status ready = camera.is_empty() ? Status{} : compute_.prepare(camera, job->plan); !ready) return ready.error();
    return MaybeJob{*job};
}

void DrawPass::set_raster_state(StateGuard& state, const Camera::State& camera) const {
    for (const GLenum capability :
         std::array<GLenum, 10>{GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_PRIMITIVE_RESTART, GL_COLOR_LOGIC_OP,
                                GL_POLYGON_SMOOTH, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_SAMPLE_ALPHA_TO_ONE,
                                GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_SHADING}) {
        state.enable(capability, false);
    }
    for (GLint i = 0; i < device_.max_clip_distances; ++i)
        state.enable(GL_CLIP_DISTANCE0 + static_cast<GLenum>(i), false);
    if (device_.compatibility) {
        state.enable(alpha_test, false);
        state.enable(polygon_stipple, false);
    }
    // A shadow map keeps the host's polygon offset, as its other casters do.
    if (!camera.casts_shadow) state.enable(GL_POLYGON_OFFSET_FILL, false);
    state.enable(GL_DEPTH_CLAMP, camera.casts_shadow);
    state.enable(GL_DEPTH_TEST, true);
    state.fill_polygons();
}

void DrawPass::bind_shadows(StateGuard& state, const Shadows& shadows, const layout::DrawUniforms& uniforms) const {
    const bool flat = uniforms.cascade_count != 0 && uniforms.flat_shadows != 0;
    const bool layered = uniforms.cascade_count != 0 && uniforms.flat_shadows == 0;
    const Object& sampler = shadows.depth.reversed ? reversed_shadow_sampler_ : shadow_sampler_;
    state.bind_texture(0, GL_TEXTURE_2D_ARRAY, layered ? shadows.texture : no_shadow_layers_.name(), sampler);
    state.bind_texture(2, GL_TEXTURE_2D, flat ? shadows.texture : no_shadow_atlas_.name(), sampler);
}

Result<layout::DrawUniforms> DrawPass::uniforms_for(const Camera::State& camera, const DrawOptions& options) {
    const ClipOrigin origin =
        device_.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT ? ClipOrigin::upper_left : ClipOrigin::lower_left;
    if (camera.casts_shadow) casting_origin_ = origin;
    Result<gpu::ShadowTexture> shadows = gpu::ShadowTexture{};
    if (options.pass == Pass::colour && options.shadows.texture != 0) {
        shadows = describe_shadow_texture(device_, options.shadows.texture);
        if (!shadows) return shadows.error();
        shadows->origin = options.shadows.origin.value_or(casting_origin_.value_or(origin));
    }
    return gpu::draw_uniforms(camera, options, *shadows, origin);
}

Result<std::optional<RasterPass::Job>> DrawPass::choose_job(Camera::State& camera, const DrawOptions& options,
                                                            const Programs& programs) {
    // A shading may have been added since the cull.
    if (!camera.casts_shadow && !camera.depth_drawn_by && needs_hardware()) camera.rasteriser = Rasteriser::hardware;
    Result<std::optional<RasterPass::Job>> job = compute_job(camera, options, programs);
    // Only what the host asked of compute can fail for the lack of it.
    if (job || setting_ != Rasteriser::automatic || options.antialias) return job;
    trial_.give_up();
    compute_.release();
    camera.rasteriser = Rasteriser::hardware;
    return std::optional<RasterPass::Job>{};
}

Status DrawPass::draw(Camera::State& camera, const DrawOptions& options, bool timed) {
    const Result<Programs*> programs = programs_for(camera, options);
    if (!programs) return programs.error();
    Result<layout::DrawUniforms> uniforms = uniforms_for(camera, options);
    if (!uniforms) return uniforms.error();
    const Result<std::optional<RasterPass::Job>> job = choose_job(camera, options, **programs);
    if (!job) return job.error();
    const Rasteriser used = *job ? Rasteriser::compute : Rasteriser::hardware;
    camera.stats.draw_calls = 0;
    camera.stats.rasteriser = used;
    if (camera.is_empty()) return {};

    const auto pass = static_cast<std::size_t>(options.pass);
    const DebugGroup group(device_, pass_names[pass]);
    StateGuard state(device_);
    const GpuTimer::Scope timing(camera.pass_timers[pass], device_, state, timed);
    std::optional<GpuTimer::Scope> trial_timing;
    const bool takes_turns = setting_ == Rasteriser::automatic && !needs_hardware() &&
                             (!options.antialias || !*job || (*job)->target.samples > 1);
    if (const auto frame = takes_turns ? trial_.note_pass(camera.stats.drawn) : std::nullopt) {
        trial_timers_.push_back({*frame, {}});
        trial_timing.emplace(trial_timers_.back().timer, device_, state, true);
    }
    set_raster_state(state, camera);
    // The two rasterisers' depths are close, but not equal.
    const bool follows_other = options.after_depth_pass && camera.depth_drawn_by.value_or(used) != used;
    if (follows_other) gpu::bring_nearer(*uniforms);
    const GLenum nearer = camera.view.depth.reversed ? GL_GEQUAL : GL_LEQUAL;
    state.depth(options.after_depth_pass && !follows_other ? GL_EQUAL : nearer, !options.after_depth_pass);
    if (!options.after_depth_pass) camera.depth_drawn_by = used;

    const Status status = draw_plants(state, camera, options, **programs, *job, *uniforms);
    // A host that has waived restoring finds every mask alike.
    if (!device_.restore_state) state.write_colour(options.pass == Pass::depth ? ColourMasks{} : ColourMasks::all());
    return status;
}

Status DrawPass::draw_plants(StateGuard& state, Camera::State& camera, const DrawOptions& options, Programs& programs,
                             const std::optional<RasterPass::Job>& job, const layout::DrawUniforms& uniforms) {
    const auto bind = [&] { bind_shadows(state, options.shadows, uniforms); };
    const auto write = [&](const ColourMasks& outputs) {
        state.write_colour(options.pass == Pass::depth ? ColourMasks{} : outputs);
    };
    const auto is_computed = [&](const gpu::MeshDraw& draw) { return job && compute_.draws(camera, *draw.mesh); };
    const bool computes_meshes = std::ranges::all_of(camera.meshes, is_computed);
    // The hardware's share goes first, since anti-aliased edges are blended over what is there.
    if (!job || !computes_meshes) {
        const Result<const HardwarePass::Programs*> hardware = hardware_programs(programs, uniforms.flat_shadows != 0);
        if (!hardware) return hardware.error();
        hardware_.begin(state, camera, uniforms);
        bind();
        // Blades go first: they discard nothing, and so hide meshes' fragments cheaply.
        if (!job) {
            write((*hardware)->blade_outputs);
            camera.stats.draw_calls += hardware_.draw_blades(state, camera, **hardware);
        }
        if (!computes_meshes) write((*hardware)->mesh_outputs);
        state.enable(GL_SAMPLE_ALPHA_TO_COVERAGE, options.alpha_to_coverage);
        for (const gpu::MeshDraw& draw : camera.meshes) {
            if (!is_computed(draw)) camera.stats.draw_calls += hardware_.draw_mesh(state, draw, **hardware);
        }
        state.enable(GL_SAMPLE_ALPHA_TO_COVERAGE, false);
    }
    if (job) {
        frames_without_compute_ = 0;
        // Compute compiles the text as it is for meshes.
        write(programs.hardware[0].mesh_outputs);
        camera.stats.draw_calls += compute_.draw(state, camera, *job, uniforms, bind);
    }
    return {};
}

}  // namespace sward::gl
