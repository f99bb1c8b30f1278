#include "passes/cull_pass.hpp"

#include <algorithm>
#include <cstddef>

#include "cull/plant_hooks.hpp"
#include "passes/shaders.hpp"

namespace sward::gpu {
namespace {

/// Dispatches and draws read what the step before them wrote, as data and as commands.
constexpr Barrier step_barrier = Barrier::storage | Barrier::commands;

/// These are the largest scratch buffers, so they get less room to grow than `fit_buffer` gives.
Status fit_plants(Device& device, Buffer& buffer, std::size_t bytes, bool shrink) {
    constexpr std::size_t step = std::size_t{256} << 10;
    const bool enough = buffer && buffer.bytes() >= bytes;
    if (enough && !shrink) return {};
    const std::size_t roomy = std::min((bytes + bytes / 16 + step) / step * step, device.limits.max_storage_bytes);
    const Status status = assign(buffer, device.make_buffer(std::max(bytes, roomy), {}));
    return enough ? Status{} : status;
}

}  // namespace

Status CullPass::create_objects() {
    Status status = assign(limit_program_, device_.make_compute_program(shaders::limit()));
    if (status) status = assign(select_program_, device_.make_compute_program(shaders::select()));
    if (status) status = assign(order_program_, device_.make_compute_program(shaders::order()));
    if (status) status = assign(blank_, make_white_texture(device_));
    if (status) status = assign(untrampled_, device_.make_texture({TexelFormat::four_words}, {}));
    if (status) status = assign(uniforms_, device_.make_uniforms(sizeof(layout::CullUniforms)));
    return status ? set_plant_hooks({}, 0) : status;
}

Status CullPass::set_plant_hooks(std::string_view glsl, float reach) {
    if (Status status = detail::check_range("reach", reach, 0, 1000); !status) return status;
    const Result<ShaderSource> source = shape_source(glsl);
    if (!source) return source.error();
    Result<Program> plain = device_.make_compute_program(*source);
    if (!plain) return plain.error();
    if (Status status = assign(worn_shape_program_, device_.make_compute_program(shaders::with_condition(*source)));
        !status)
        return status;
    shape_program_ = std::move(*plain);
    host_reach_ = reach;
    return {};
}

Status CullPass::cull(CameraState& camera, const CullInputs& inputs, const CullSources& sources) {
    plan_.build(camera, inputs);
    const Result<layout::OcclusionUniforms> occlusion = pyramid_.prepare(camera, inputs.settings);
    if (!occlusion) return occlusion.error();
    plan_.uniforms.occlusion = *occlusion;
    if (plan_.patches.empty()) {
        camera.stats = {};
        return {};
    }

    const Device::DebugGroup group(device_, camera.casts_shadow ? "Sward shadow cull" : "Sward cull");
    {
        const GpuTimer::Scope timing(camera.cull_timer, device_, inputs.settings.timers);
        if (Status status = upload_plan(camera); !status) return status;
        bind_block(device_, uniforms_, plan_.uniforms);
        device_.bind_storage(0, patches_);
        device_.bind_storage(1, looks_);
        device_.bind_storage(2, camera.counters);
        device_.bind_storage(3, selected_);
        device_.bind_storage(5, work_);
        if (occlusion->samples != 0) pyramid_.build(camera.view.occluders, *occlusion);
        device_.bind_texture(0, pyramid_.texture() ? pyramid_.texture() : blank_, {});
        select(camera, sources.pages);
        shape(camera, inputs.ground, sources);
    }
    camera.visible_patches = plan_.visible_patches();
    camera.unlisted_plants = plan_.unlisted_plants;
    camera.request_counts();
    camera.capacity = plan_.uniforms.capacity;
    camera.has_blades = plan_.has_blades;
    camera.meshes.swap(plan_.meshes);
    camera.surfaces.swap(plan_.surfaces);
    camera.blade_textures = inputs.looks.blade_textures();
    return {};
}

Status CullPass::upload_plan(CameraState& camera) {
    const layout::CullUniforms& uniforms = plan_.uniforms;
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
    const std::size_t bytes = uniforms.capacity * (camera.stride() * word_bytes);
    camera.roomy_culls = camera.plants.bytes() > 2 * bytes + (1U << 20) ? camera.roomy_culls + 1 : 0;
    if (status) status = fit_plants(device_, camera.plants, bytes, camera.roomy_culls > culls_until_shrinking);
    return status;
}

void CullPass::select(const CameraState& camera, const PageBuffers& pages) const {
    const auto select_from_each_page = [&] {
        for (const CullPlan::Run& run : plan_.runs) {
            device_.bind_storage(4, pages[run.page]);
            device_.dispatch(select_program_, run.groups);
        }
        device_.barrier(Barrier::storage);
    };
    if (plan_.may_overflow) {
        select_from_each_page();
        device_.dispatch(limit_program_, {1, 1});
        device_.barrier(Barrier::storage);
    }
    select_from_each_page();
    device_.bind_storage(4, camera.commands);
    device_.dispatch(order_program_, {plan_.order_groups, 1});
    device_.barrier(step_barrier);
}

void CullPass::shape(const CameraState& camera, const GroundColour& ground, const CullSources& sources) const {
    device_.bind_texture(0, sources.trample_maps ? sources.trample_maps : untrampled_, {});
    if (plan_.has_condition) device_.bind_texture(1, sources.condition, {});
    if (ground.texture != 0) {
        device_.bind_texture(2, HostTextureId{ground.texture}, TextureKind::flat, {Sampler::Filter::linear});
    } else {
        device_.bind_texture(2, blank_, {});
    }
    device_.bind_storage(4, camera.plants);
    device_.dispatch(plan_.has_condition ? worn_shape_program_ : shape_program_, camera.counters,
                     offsetof(layout::CullCounters, shape_groups));
    device_.barrier(step_barrier | Barrier::buffer_copies);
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

}  // namespace sward::gpu
