#include "cull/culler.hpp"

#include <cstddef>
#include <cstring>
#include <string>

#include "device/program.hpp"

namespace sward::gl {
namespace {

constexpr std::size_t selected_bytes = 3 * sizeof(glm::uvec2);

/// Dispatches and draws read what the step before them wrote, as data and as commands.
constexpr GLbitfield step_barrier = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT;

/// Whether `name` appears outside comments.
bool mentions(std::string_view glsl, std::string_view name) {
    for (std::size_t at = 0; at < glsl.size(); ++at) {
        const std::string_view rest = glsl.substr(at);
        if (rest.starts_with(name)) return true;
        if (!rest.starts_with("//") && !rest.starts_with("/*")) continue;
        const std::size_t end = rest.find(rest[1] == '/' ? "\n" : "*/", 2);
        if (end == std::string_view::npos) break;
        at += end + (rest[1] == '/' ? 0 : 1);
    }
    return false;
}

}  // namespace

Status Culler::create_objects() {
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

Status Culler::set_plant_hooks(std::string_view glsl, float reach) {
    if (Status status = detail::check_range("reach", reach, 0, 1000); !status) return status;
    ShaderSource source{.file = "cull/shape.glsl", .host = glsl};
    for (const auto& [function, macro] :
         {std::pair{"sward_host_root", "SWARD_HOST_ROOT"}, std::pair{"sward_host_bend", "SWARD_HOST_BEND"},
          std::pair{"sward_host_ground", "SWARD_HOST_GROUND"},
          std::pair{"sward_host_sunlight", "SWARD_HOST_SUNLIGHT"}}) {
        if (mentions(glsl, function)) source.defines.append("#define ").append(macro).append("\n");
    }
    if (!glsl.empty() && source.defines.empty()) {
        return Error{
            "the plant hooks define none of sward_host_root, sward_host_bend, sward_host_ground and "
            "sward_host_sunlight"};
    }
    Status status = assign(shape_program_, make_compute_program(device_, source));
    if (status) host_reach_ = reach;
    return status;
}

Status Culler::cull(Camera::State& camera, const CullScene& scene) {
    const RenderSettings& settings = scene.settings;
    const CameraView& view = camera.view;
    const glm::dmat4 matrix = view_projection(view.pose, camera.viewpoint.origin);
    // Room for jitter and for blades that are widened to whole pixels, in a viewport up to four times as high as wide.
    const double margin =
        std::abs(view.jitter[0]) + std::abs(view.jitter[1]) + 8.0 * settings.min_blade_pixels / view.viewport_height;
    CullRequest request{camera.viewpoint, {}, camera.casts_shadow, settings.detail, host_reach_};
    request.planes.fill(no_plane);
    if (settings.cull) request.planes = frustum_planes(matrix, view.depth, margin, !camera.casts_shadow);
    plan_.build(request, scene.store, scene.looks);

    StateGuard state(device_);
    camera.poll(state);
    camera.has_blades = false;
    camera.meshes.clear();
    camera.newest_counts_owed = false;
    camera.stride = layout::plant_words + (view.previous && !camera.casts_shadow ? layout::pose_words : 0);
    if (plan_.patches.empty()) {
        camera.stats = {};
        return {};
    }

    const DebugGroup group(device_, camera.casts_shadow ? "Sward shadow cull" : "Sward cull");
    {
        const GpuTimer::Scope timing(camera.cull_timer, device_, state, settings.timers);
        if (Status status = upload_plan(camera, uniforms_of(camera, scene, matrix, request.planes)); !status)
            return status;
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

layout::CullUniforms Culler::uniforms_of(const Camera::State& camera, const CullScene& scene, const glm::dmat4& matrix,
                                         const Planes& planes) const {
    const glm::dvec3& origin = camera.viewpoint.origin;
    layout::CullUniforms uniforms{};
    std::copy(planes.begin(), planes.end(), uniforms.planes);
    uniforms.eye = eye_of(matrix, camera.view.depth);
    // A shadow map's texels are larger than blades, and filling them would blacken the ground.
    const double pixels = camera.casts_shadow ? 0.0 : scene.settings.min_blade_pixels;
    uniforms.min_width = pixel_size(matrix, camera.view.viewport_height) * pixels;
    const GroundColour& ground = scene.ground;
    uniforms.has_ground_map = ground.texture != 0 ? 1 : 0;
    if (ground.texture != 0) {
        uniforms.ground_map = glm::dvec4(1, 1, origin.x - ground.min_x, origin.z - ground.min_z) /
                              glm::dvec4(ground.size_x, ground.size_z, ground.size_x, ground.size_z);
    }
    scene.wind.write(uniforms.now, origin);
    scene.trample.now().write(uniforms.now, origin);
    scene.previous_wind.write(uniforms.before, origin);
    scene.trample.before().write(uniforms.before, origin);
    uniforms.capacity =
        static_cast<std::uint32_t>(std::min({plan_.max_plants, static_cast<std::size_t>(scene.settings.max_drawn),
                                             device_.max_storage_bytes / (camera.stride * sizeof(glm::uvec4))}));
    uniforms.stride = camera.stride;
    uniforms.casts_shadow = camera.casts_shadow ? 1 : 0;
    uniforms.host_reach = host_reach_;
    uniforms.bin_count = plan_.bins;
    uniforms.command_count = static_cast<std::uint32_t>(plan_.commands.size());
    return uniforms;
}

Status Culler::upload_plan(Camera::State& camera, const layout::CullUniforms& uniforms) {
    layout::CullCounters counters{};
    for (glm::uvec4& dispatch : counters.clusters) dispatch = {0, 1, 1, 0};
    cleared_counters_.assign(sizeof counters / sizeof(std::uint32_t) + 2 * plan_.bins, 0);
    std::memcpy(cleared_counters_.data(), &counters, sizeof counters);

    write_uniforms(device_, uniforms_, uniforms);
    Status status = upload<layout::PatchRecord>(device_, patches_, plan_.patches);
    if (status) status = upload<layout::LookRecord>(device_, looks_, plan_.looks);
    if (status) status = upload<layout::DrawCommand>(device_, camera.commands, plan_.commands);
    if (status) status = upload<std::uint32_t>(device_, camera.counters, cleared_counters_);
    if (status) status = reserve_shared(clusters_, plan_.max_clusters * sizeof(glm::uvec2));
    if (status) status = reserve_shared(selected_, uniforms.capacity * selected_bytes);
    if (status) status = fit_buffer(device_, camera.plants, uniforms.capacity * (camera.stride * sizeof(glm::uvec4)));
    return status;
}

void Culler::select(StateGuard& state, const Camera::State& camera, const Heap& heap) const {
    const Gl& gl = device_.gl;
    state.bind_storage(5, clusters_);
    for (const CullPlan::Run& run : plan_.runs) {
        state.bind_storage(4, heap.buffer(run.arena));
        state.use_program(patch_program_);
        gl.Uniform1ui(0, run.arena);
        gl.Uniform2ui(1, run.first, run.count);
        gl.DispatchCompute(std::min(run.count, layout::max_groups), run.count / layout::max_groups + 1, 1);
        gl.MemoryBarrier(step_barrier);

        state.use_program(select_program_);
        gl.Uniform1ui(0, run.arena);
        gl.DispatchComputeIndirect(
            static_cast<GLintptr>(offsetof(layout::CullCounters, clusters) + run.arena * sizeof(glm::uvec4)));
        gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    state.bind_storage(4, camera.commands);
    state.use_program(command_program_);
    gl.DispatchCompute(1, 1, 1);
    gl.MemoryBarrier(step_barrier);
}

void Culler::shape(StateGuard& state, const Camera::State& camera, const CullScene& scene) const {
    const auto bind = [&](GLuint slot, GLuint texture, const Object& sampler) {
        state.bind_texture(slot, GL_TEXTURE_2D, texture != 0 ? texture : blank_.name(), sampler);
    };
    bind(0, scene.trample.now().texture.name(), nearest_);
    bind(1, scene.trample.before().texture.name(), nearest_);
    bind(2, scene.ground.texture, linear_);
    state.bind_storage(4, camera.plants);
    state.use_program(shape_program_);
    device_.gl.DispatchComputeIndirect(offsetof(layout::CullCounters, shape_groups));
    device_.gl.MemoryBarrier(step_barrier | GL_BUFFER_UPDATE_BARRIER_BIT);
}

// Cameras' needs differ by orders of magnitude, so what they share only grows.
Status Culler::reserve_shared(Buffer& buffer, std::size_t bytes) {
    return buffer && buffer.bytes() >= bytes ? Status{} : fit_buffer(device_, buffer, bytes);
}

}  // namespace sward::gl
