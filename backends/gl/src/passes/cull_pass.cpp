#include "passes/cull_pass.hpp"

#include <algorithm>
#include <cstddef>

#include "cull/plant_hooks.hpp"
#include "device/program.hpp"

namespace sward::gl {
namespace {

/// Dispatches and draws read what the step before them wrote, as data and as commands.
constexpr GLbitfield step_barrier = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT;

/// These are the largest scratch buffers, so they get less room to grow than `fit_buffer` gives.
Status fit_plants(Device& device, Buffer& buffer, std::size_t bytes, bool shrink) {
    constexpr std::size_t step = std::size_t{256} << 10;
    const bool enough = buffer && buffer.bytes() >= bytes;
    if (enough && !shrink) return {};
    const std::size_t roomy = std::min((bytes + bytes / 16 + step) / step * step, device.max_storage_bytes);
    const Status status = assign(buffer, make_buffer(device, std::max(bytes, roomy)));
    return enough ? Status{} : status;
}

}  // namespace

Status CullPass::create_objects() {
    for (const auto& [program, file] :
         {std::pair{&limit_program_, "cull/limit.glsl"}, std::pair{&select_program_, "cull/select.glsl"},
          std::pair{&order_program_, "cull/order.glsl"}}) {
        if (Status status = assign(*program, make_compute_program(device_, {file})); !status) return status;
    }
    if (Status status = assign(blank_, make_white_texture(device_)); !status) return status;
    if (Status status = assign(untrampled_, make_texture(device_, {GL_RGBA32UI, sizeof(glm::uvec4), 1, 1})); !status)
        return status;
    if (Status status = assign(uniforms_, make_uniform_buffer<layout::CullUniforms>(device_)); !status) return status;
    nearest_ = make_sampler(device_, GL_NEAREST, GL_CLAMP_TO_EDGE);
    linear_ = make_sampler(device_, GL_LINEAR, GL_CLAMP_TO_EDGE);
    return set_plant_hooks({}, 0);
}

Status CullPass::set_plant_hooks(std::string_view glsl, float reach) {
    if (Status status = detail::check_range("reach", reach, 0, 1000); !status) return status;
    Result<ShaderSource> source = gpu::shape_source(glsl);
    if (!source) return source.error();
    Result<Program> plain = make_compute_program(device_, *source);
    if (!plain) return plain.error();
    source->defines += "#define SWARD_CONDITION\n";
    if (Status status = assign(worn_shape_program_, make_compute_program(device_, *source)); !status) return status;
    shape_program_ = std::move(*plain);
    host_reach_ = reach;
    return {};
}

Status CullPass::cull(Camera::State& camera, const CullScene& scene) {
    plan_.build(camera, {scene.store, scene.looks, scene.settings, scene.wind, scene.previous_wind,
                         scene.trample.maps(), scene.condition, scene.ground, host_reach_, device_.max_storage_bytes});

    StateGuard state(device_);
    const Result<layout::OcclusionUniforms> occlusion = pyramid_.prepare(camera, scene.settings);
    if (!occlusion) return occlusion.error();
    plan_.uniforms.occlusion = *occlusion;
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
        state.bind_storage(5, work_);
        state.bind_buffer(GL_DISPATCH_INDIRECT_BUFFER, camera.counters.name());
        if (occlusion->samples != 0) {
            // The host's plant hooks find image unit 0 as the host left it.
            StateGuard for_pyramid(device_, true);
            pyramid_.build(for_pyramid, camera.view.occluders, *occlusion, nearest_);
        }
        state.bind_texture(0, GL_TEXTURE_2D, (pyramid_.texture() ? pyramid_.texture() : blank_).name(), nearest_);
        select(state, camera, scene.pages);
        shape(state, camera, scene);
    }
    camera.listed_patches = plan_.patches.size();
    camera.unlisted_plants = plan_.unlisted_plants;
    camera.request_counts();
    camera.capacity = plan_.uniforms.capacity;
    camera.has_blades = plan_.has_blades;
    camera.meshes.swap(plan_.meshes);
    return {};
}

Status CullPass::upload_plan(Camera::State& camera) {
    const layout::CullUniforms& uniforms = plan_.uniforms;
    write_uniforms(device_, uniforms_, uniforms);
    const auto patches = std::as_bytes(std::span(plan_.patches));
    Status status = upload_shared(patches_, patches, patches.size());
    if (status) status = upload_shared(work_, std::as_bytes(std::span(plan_.work)), plan_.work_bytes);
    if (status) status = upload<layout::LookRecord>(device_, looks_, plan_.looks);
    if (status) status = upload<layout::DrawCommand>(device_, camera.commands, plan_.commands);
    if (status) status = upload<std::uint32_t>(device_, camera.counters, plan_.counters);
    const std::size_t selected_bytes = uniforms.capacity * sizeof(layout::SelectedRecord);
    most_needed_ = std::max(most_needed_, patches.size() + plan_.work_bytes + selected_bytes);
    if (status) status = fit_plants(device_, selected_, selected_bytes, false);
    // A glance at the sky must not give back what the next frame needs.
    constexpr int culls_until_shrinking = 600;
    const std::size_t bytes = uniforms.capacity * (camera.stride() * gpu::word_bytes);
    camera.roomy_culls = camera.plants.bytes() > 2 * bytes + (1U << 20) ? camera.roomy_culls + 1 : 0;
    if (status) status = fit_plants(device_, camera.plants, bytes, camera.roomy_culls > culls_until_shrinking);
    return status;
}

void CullPass::select(StateGuard& state, const Camera::State& camera, const PageBuffers& pages) const {
    const Gl& gl = device_.gl;
    const auto select_from_each_page = [&] {
        state.use_program(select_program_);
        for (const gpu::CullPlan::Run& run : plan_.runs) {
            state.bind_storage(4, pages[run.page]);
            gl.DispatchCompute(run.groups.x, run.groups.y, 1);
        }
        gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    };
    if (plan_.may_overflow) {
        select_from_each_page();
        state.use_program(limit_program_);
        gl.DispatchCompute(1, 1, 1);
        gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    select_from_each_page();
    state.bind_storage(4, camera.commands);
    state.use_program(order_program_);
    gl.DispatchCompute(plan_.order_groups, 1, 1);
    gl.MemoryBarrier(step_barrier);
}

void CullPass::shape(StateGuard& state, const Camera::State& camera, const CullScene& scene) const {
    const Texture& trampled = scene.trample.texture();
    state.bind_texture(0, GL_TEXTURE_2D, (trampled ? trampled : untrampled_).name(), nearest_);
    if (plan_.has_condition)
        state.bind_texture(1, GL_TEXTURE_BUFFER, scene.condition_buffer.texture().name(), nearest_);
    state.bind_texture(2, GL_TEXTURE_2D, scene.ground.texture != 0 ? scene.ground.texture : blank_.name(), linear_);
    state.bind_storage(4, camera.plants);
    state.use_program(plan_.has_condition ? worn_shape_program_ : shape_program_);
    device_.gl.DispatchComputeIndirect(offsetof(layout::CullCounters, shape_groups));
    device_.gl.MemoryBarrier(step_barrier | GL_BUFFER_UPDATE_BARRIER_BIT);
}

void CullPass::trim() {
    constexpr int updates_between_trims = 600;
    constexpr std::size_t slack = std::size_t{512} << 10;
    if (++updates_since_trim_ < updates_between_trims) return;
    if (patches_.bytes() + work_.bytes() + selected_.bytes() > 2 * most_needed_ + slack) {
        for (Buffer* buffer : {&patches_, &work_, &selected_}) *buffer = {};
    }
    updates_since_trim_ = 0;
    most_needed_ = 0;
}

// Cameras' needs differ by orders of magnitude, so no one cull shrinks what they share.
Status CullPass::upload_shared(Buffer& buffer, std::span<const std::byte> start, std::size_t bytes) {
    const Status status = buffer && buffer.bytes() >= bytes ? Status{} : fit_buffer(device_, buffer, bytes);
    return status ? write_buffer(device_, buffer, start) : status;
}

}  // namespace sward::gl
