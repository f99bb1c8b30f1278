// What every backend has beside its own class.
// They are declared in sward::gl, where hosts know them, and sward::gpu names them for any other backend.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "sward/gpu/camera.hpp"           // IWYU pragma: export
#include "sward/gpu/frame.hpp"            // IWYU pragma: export
#include "sward/gpu/render_settings.hpp"  // IWYU pragma: export
#include "sward/grass.hpp"

namespace sward {
class Renderer;
class Space;
}  // namespace sward

namespace sward::gl {

struct BackendStats {
    std::uint64_t patches = 0;
    std::uint64_t resident = 0;         ///< Instances in patches whose count is known.
    std::uint64_t pending_patches = 0;  ///< Scattered on the GPU, with their counts still on the way back.
    std::uint64_t lost_patches = 0;     ///< Ever given up for lack of memory. The system builds them again.
    std::uint64_t instance_bytes = 0;   ///< Instances and clusters, slack included.
    std::uint64_t scratch_bytes = 0;    ///< All else: cull results, the trample map, meshes and textures.
    std::uint64_t staged_bytes = 0;     ///< CPU memory, of patches that are prepared and not yet on the GPU.
    std::uint64_t gl_objects = 0;       ///< Of whichever graphics API.
    double update_ms = 0.0;             ///< GPU time of a recent update, while RenderSettings::timers is on.
    double scatter_ms = 0.0;            ///< The part of it that was scatter.
    double total_scatter_ms = 0.0;
    Rasteriser rasteriser = Rasteriser::hardware;  ///< What is in use. It is never `automatic`.
    double trial_hardware_ms = 0.0;  ///< What `automatic` measured for a frame's passes. 0 until it has decided.
    double trial_compute_ms = 0.0;
    std::uint64_t rasteriser_bytes = 0;  ///< The compute rasteriser's part of `scratch_bytes`.
    double update_cpu_ms = 0.0;          ///< What the latest update took of the calling thread, while timers are on.
    /// How many updates' GPU times have come back. Each update brings at most one, so `update_ms` shows them all in
    /// turn.
    std::uint64_t timed_updates = 0;
    std::uint64_t condition_bytes = 0;  ///< The condition's part of `scratch_bytes`.
};

struct AddedGround {
    GroundId id{};
    std::shared_ptr<Renderer> renderer;  ///< For a system of its own. It is used as Backend::renderer's is.
};

/// A ground's system takes its views, exclusions and cuts in the ground's own coordinates.
SWARD_API Vec3d to_ground(const GroundTransform& transform, const Vec3d& world_point);
SWARD_API Vec3d to_world(const GroundTransform& transform, const Vec3d& ground_point);

/// From the column-major model matrix of a host whose conventions are `space`. The ground's own coordinates are then
/// the model's as `space` converts them, but for its origin, which applies to the world alone.
SWARD_API GroundTransform ground_transform(const Space& space, const std::array<double, 16>& model);

/// GLSL for the host's terrain shader, so that ground beyond the grass carries on its light and its waves:
///   float sward_gust(vec2 offset, vec4 gusts[3]);
///   vec3 sward_field_light(vec3 colour, vec3 normal, vec3 to_eye, vec3 to_sun, vec3 sun, vec3 sky, float gust);
SWARD_API std::string_view field_glsl();

}  // namespace sward::gl

namespace sward::gpu {
inline namespace shared {
using gl::AddedGround, gl::BackendStats, gl::field_glsl, gl::ground_transform, gl::to_ground, gl::to_world;
}  // namespace shared
}  // namespace sward::gpu
