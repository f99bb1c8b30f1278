#include "passes/cull_pass.hpp"

#include <cstddef>

#include "cull/plant_hooks.hpp"
#include "device/program.hpp"

namespace sward::gl {
namespace {

constexpr std::size_t selected_bytes = 3 * sizeof(glm::uvec2);

/// Dispatches and draws read what the step before them wrote, as data and as commands.
constexpr GLbitfield step_barrier = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT;

}  // namespace

Status CullPass::create_objects() {
    for (const auto& [program, file] :
         {std::pair{&patch_program_, "cull/patches.glsl"}, std::pair{&select_program_, "cull/select.glsl"},
          std::pair{&command_program_, "cull/commands.glsl"}}) {
        if (Status status = assign(*program, make_compute_program(device_, {file})); !status) return status;
    }
    if (Status status = assign(blank_, make_white_texture(device_)); !status) return status;
    if (Status status = assign(uniforms_, make_uniform_buffer<layout::CullUniforms>(device_)); !status) return status;
    nearest_ = make_sampler(device_, GL_NEAREST, GL_CLAMP_TO_EDGE);
    linear_ = make_sampler(device_, GL_LINEAR, GL_CLAMP_TO_EDGE);
    return set_plant_hooks({}, 0);
}

Status CullPass::set_plant_hooks(std::string_view glsl, float reach) {
    if (Status status = detail::check_range("reach", reach, 0, 1000); !status) return status;
    const Result<ShaderSource> source = gpu::shape_source(glsl);
    if (!source) return source.error();
    Status status = assign(shape_program_, make_compute_program(device_, *source));
    if (status) host_reach_ = reach;
    return status;
}

Status CullPass::cull(Camera::State& camera, const CullScene& scene) {
    plan_.build(camera, scene.store.contents(),
                {scene.looks, scene.settings, scene.wind, scene.previous_wind, scene.trample.map(), scene.ground,
                 host_reach_, device_.max_storage_bytes});

    StateGuard state(device_);
    camera.poll(state);
    camera.has_blades = false;
    camera.meshes.clear();
    camera.newest_counts_owed = false;
    if (plan_.patches.empty()) {
        camera.stats = {};
        return {};
    }

    const DebugGroup group(device_, camera.casts_shadow ? "Sward shadow cull" : "Sward cull");
    {
        const GpuTimer::Scope timing(camera.cull_timer, device_, state, scene.settings.timers);
        if (Status status = upload_plan(camera); !status) return status;
        state.bind_uniforms(uniforms_);
        state.bind_storage(0, patches_);
        state.bind_storage(1, looks_);
        state.bind_storage(2, camera.counters);
        state.bind_storage(3, selected_);
        state.bind_buffer(GL_DISPATCH_INDIRECT_BUFFER, camera.counters.name());
        select(state, camera, scene.store.heap());
        shape(state, camera, scene);
    }
    camera.request_counts();
    camera.has_blades = plan_.has_blades;
    camera.meshes.swap(plan_.meshes);
    return {};
}

Status CullPass::upload_plan(Camera::State& camera) {
    const layout::CullUniforms& uniforms = plan_.uniforms;
    Status status = upload<layout::PatchRecord>(device_, patches_, plan_.patches);
    if (status) status = upload<layout::LookRecord>(device_, looks_, plan_.looks);
    if (status) status = upload<layout::DrawCommand>(device_, camera.commands, plan_.commands);
    if (status) status = upload<std::uint32_t>(device_, camera.counters, plan_.counters);
    if (status) status = reserve_shared(clusters_, plan_.max_clusters * sizeof(glm::uvec2));
    if (status) status = reserve_shared(selected_, uniforms.capacity * selected_bytes);
    if (status) status = fit_buffer(device_, camera.plants, uniforms.capacity * (camera.stride() * sizeof(glm::uvec4)));
    return status;
}

void CullPass::select(StateGuard& state, const Camera::State& camera, const Heap& heap) const {
    const Gl& gl = device_.gl;
    layout::CullUniforms uniforms = plan_.uniforms;
    state.bind_storage(5, clusters_);
    for (const gpu::CullPlan::Run& run : plan_.runs) {
        uniforms.arena = run.arena;
        uniforms.patch_run = {run.first, run.count};
        write_uniforms(device_, uniforms_, uniforms);
        state.bind_storage(4, heap.buffer(run.arena));
        state.use_program(patch_program_);
        gl.DispatchCompute(std::min(run.count, layout::max_groups), run.count / layout::max_groups + 1, 1);
        gl.MemoryBarrier(step_barrier);

        state.use_program(select_program_);
        gl.DispatchComputeIndirect(
            static_cast<GLintptr>(offsetof(layout::CullCounters, clusters) + run.arena * sizeof(glm::uvec4)));
        gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    state.bind_storage(4, camera.commands);
    state.use_program(command_program_);
    gl.DispatchCompute(1, 1, 1);
    gl.MemoryBarrier(step_barrier);
}

void CullPass::shape(StateGuard& state, const Camera::State& camera, const CullScene& scene) const {
    const auto bind = [&](GLuint slot, GLuint texture, const Object& sampler) {
        state.bind_texture(slot, GL_TEXTURE_2D, texture != 0 ? texture : blank_.name(), sampler);
    };
    bind(0, scene.trample.now().name(), nearest_);
    bind(1, scene.trample.before().name(), nearest_);
    bind(2, scene.ground.texture, linear_);
    state.bind_storage(4, camera.plants);
    state.use_program(shape_program_);
    device_.gl.DispatchComputeIndirect(offsetof(layout::CullCounters, shape_groups));
    device_.gl.MemoryBarrier(step_barrier | GL_BUFFER_UPDATE_BARRIER_BIT);
}

// Cameras' needs differ by orders of magnitude, so what they share only grows.
Status CullPass::reserve_shared(Buffer& buffer, std::size_t bytes) {
    return buffer && buffer.bytes() >= bytes ? Status{} : fit_buffer(device_, buffer, bytes);
}

}  // namespace sward::gl
