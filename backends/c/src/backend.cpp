#include "backend.hpp"

#include <algorithm>

namespace sward::c {
namespace {

static_assert(SWARD_PASS_MOTION == static_cast<int>(gpu::Pass::motion));

gpu::CameraPose pose_of(const sward_pose& pose) {
    return {from_c(pose.position), std::to_array(pose.view), std::to_array(pose.projection)};
}

gpu::DepthConvention depth_of(std::uint32_t flags, const char* name) {
    check_flags(flags, 2 * SWARD_DEPTH_ORTHOGRAPHIC - 1, name);
    return {.reversed = (flags & SWARD_DEPTH_REVERSED) != 0,
            .zero_to_one = (flags & SWARD_DEPTH_ZERO_TO_ONE) != 0,
            .infinite = (flags & SWARD_DEPTH_INFINITE) != 0,
            .orthographic = (flags & SWARD_DEPTH_ORTHOGRAPHIC) != 0};
}

gpu::CameraView camera_view_of(const sward_camera_view& from) {
    gpu::CameraView view{.pose = pose_of(from.pose),
                         .depth = depth_of(from.depth, "view->depth"),
                         .jitter = std::to_array(from.jitter),
                         .distance_scale = or_default(from.distance_scale, 1.0F),
                         .detail_scale = or_default(from.detail_scale, 1.0F),
                         .occluders = {.texture = from.occluders}};
    view.viewport_height = or_default(from.viewport_height, view.viewport_height);
    if (from.previous != nullptr) view.previous = pose_of(*from.previous);
    return view;
}

gpu::Lighting lighting_of(const sward_lighting& from) {
    const auto colour = [](const float(&rgb)[3]) { return Rgb{rgb[0], rgb[1], rgb[2]}; };
    return {{from.to_sun[0], from.to_sun[1], from.to_sun[2]},
            colour(from.sun_colour),
            colour(from.sky_colour),
            colour(from.bounce_colour)};
}

}  // namespace

gpu::DrawOptions draw_options_of(const sward_draw_options* from) {
    const sward_draw_options host = read_struct(from, "options");
    check_choice(host.pass, SWARD_PASS_MOTION, "options->pass");
    check_flags(host.flags, 2 * SWARD_ANTIALIAS - 1, "options->flags");
    gpu::DrawOptions options{.pass = static_cast<gpu::Pass>(host.pass),
                             .shading = gpu::Shading{host.shading},
                             .after_depth_pass = (host.flags & SWARD_AFTER_DEPTH_PASS) != 0,
                             .alpha_to_coverage = (host.flags & SWARD_ALPHA_TO_COVERAGE) != 0,
                             .antialias = (host.flags & SWARD_ANTIALIAS) != 0};
    if (host.lighting != nullptr) options.lighting = lighting_of(*host.lighting);
    if (host.cascade_count > gpu::max_cascades) {
        throw Failure("options->cascade_count must be at most " + std::to_string(gpu::max_cascades));
    }
    gpu::Shadows& shadows = options.shadows;
    shadows.texture = host.shadow_texture;
    shadows.cascade_count = static_cast<std::uint32_t>(host.cascade_count);
    shadows.depth = depth_of(host.shadow_depth, "options->shadow_depth");
    shadows.bias = or_default(host.shadow_bias, shadows.bias);
    std::ranges::transform(array_of(host.cascades, host.cascade_count, "options->cascades"), shadows.cascades.begin(),
                           pose_of);
    return options;
}

void add_statistics(NameAccess& access, const gpu::BackendStats& stats) {
    access.add_statistic("patches", stats.patches);
    access.add_statistic("resident", stats.resident);
    access.add_statistic("pending_patches", stats.pending_patches);
    access.add_statistic("lost_patches", stats.lost_patches);
    access.add_statistic("instance_bytes", stats.instance_bytes);
    access.add_statistic("scratch_bytes", stats.scratch_bytes);
    access.add_statistic("staged_bytes", stats.staged_bytes);
    access.add_statistic("gl_objects", stats.gl_objects);
    access.add_statistic("update_ms", stats.update_ms);
    access.add_statistic("scatter_ms", stats.scatter_ms);
    access.add_statistic("total_scatter_ms", stats.total_scatter_ms);
    access.add_statistic("trial_hardware_ms", stats.trial_hardware_ms);
    access.add_statistic("trial_compute_ms", stats.trial_compute_ms);
    access.add_statistic("rasteriser_bytes", stats.rasteriser_bytes);
    access.add_statistic("update_cpu_ms", stats.update_cpu_ms);
    access.add_statistic("timed_updates", stats.timed_updates);
    access.add_statistic("condition_bytes", stats.condition_bytes);
}

void add_statistics(NameAccess& access, const gpu::CameraStats& stats) {
    access.add_statistic("patches", stats.patches);
    access.add_statistic("clusters", stats.clusters);
    access.add_statistic("drawn", stats.drawn);
    access.add_statistic("triangles", stats.triangles);
    access.add_statistic("dropped", stats.dropped);
    access.add_statistic("draw_calls", stats.draw_calls);
    access.add_statistic("hardware_meshes", stats.hardware_meshes);
    access.add_statistic("cull_ms", stats.cull_ms);
    access.add_statistic("colour_ms", stats.colour_ms);
    access.add_statistic("depth_ms", stats.depth_ms);
    access.add_statistic("motion_ms", stats.motion_ms);
}

}  // namespace sward::c

using namespace sward::c;

sward_result sward_camera_create(sward_backend backend, sward_camera* camera) {
    return guarded("sward_camera_create", [&] {
        given(camera, "camera");
        *camera = find<BackendObject>(backend)->add_camera();
    });
}

sward_result sward_update(sward_backend backend, void* commands, const sward_frame* frame) {
    return guarded("sward_update", [&] {
        const auto object = find<BackendObject>(backend);
        const sward_frame host = read_struct(frame, "frame");
        std::vector<sward::gpu::Trampler> tramplers;
        for (const sward_trampler& each : array_of(host.tramplers, host.trampler_count, "frame->tramplers")) {
            tramplers.push_back({from_c(each.from), from_c(each.to), static_cast<float>(each.radius)});
        }
        sward::gpu::Frame whole{.time = host.time, .focus = from_c(host.focus), .tramplers = tramplers};
        whole.tick = or_default(host.tick, whole.tick);
        if (host.ground_texture != 0) {
            const auto [min, max] = host.ground_rect;
            whole.ground = {host.ground_texture, min.x, min.z, max.x - min.x, max.z - min.z};
        }
        require(object->update(commands, whole));
    });
}

sward_result sward_cull(sward_backend backend, void* commands, sward_camera camera, const sward_camera_view* view) {
    return guarded("sward_cull", [&] {
        const auto object = find<BackendObject>(backend);
        const auto culled = find<CameraObject>(camera);
        const sward_camera_view host = read_struct(view, "view");
        const auto parent = host.parent != 0 ? find<CameraObject>(host.parent) : nullptr;
        require(object->cull(commands, *culled, camera_view_of(host), parent.get()));
    });
}

sward_result sward_add_shading(sward_backend backend, const char* glsl, uint32_t* shading) {
    return guarded("sward_add_shading", [&] {
        given(shading, "shading");
        *shading = static_cast<uint32_t>(require(find<BackendObject>(backend)->add_shading(given(glsl, "glsl"))));
    });
}

sward_result sward_remove_shading(sward_backend backend, uint32_t shading) {
    return guarded("sward_remove_shading",
                   [&] { find<BackendObject>(backend)->remove_shading(sward::gpu::Shading{shading}); });
}

sward_result sward_set_plant_hooks(sward_backend backend, const char* glsl, float reach) {
    return guarded("sward_set_plant_hooks",
                   [&] { require(find<BackendObject>(backend)->set_plant_hooks(given(glsl, "glsl"), reach)); });
}

sward_result sward_finish(sward_backend backend, void* commands) {
    return guarded("sward_finish", [&] { require(find<BackendObject>(backend)->finish(commands)); });
}

sward_result sward_abandon(sward_backend backend) {
    return guarded("sward_abandon", [&] { find<BackendObject>(backend)->abandon(); });
}
