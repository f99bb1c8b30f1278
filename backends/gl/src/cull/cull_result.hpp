#pragma once

#include <memory>
#include <vector>

#include "device/layout.hpp"
#include "device/readback.hpp"
#include "looks/gpu_mesh.hpp"
#include "sward/gl/camera.hpp"

namespace sward::gl {

/// The place and the scales from which detail and fade are judged. A shadow camera takes its parent's.
struct Viewpoint {
    glm::dvec3 origin{0};
    float distance_scale = 1;
    float detail_scale = 1;
};

/// The commands of one mesh look start at `first_command`, group after group.
struct MeshDraw {
    std::shared_ptr<const GpuMesh> mesh;
    std::uint32_t first_command = 0;
};

/// A cull's result. It holds copies of all that it draws, so it stays whole whatever happens to patches and looks.
struct Camera::State {
    std::shared_ptr<Device> device;  ///< First, so that it outlives the objects.
    bool casts_shadow = false;
    CameraView view;
    Viewpoint viewpoint;

    Buffer plants;
    Buffer commands;
    Buffer counters;
    std::uint32_t stride = layout::plant_words;
    bool has_blades = false;
    std::vector<MeshDraw> meshes;

    CameraStats stats;
    std::array<Readback, 4> readbacks;  ///< Of the counters, in a ring.
    std::size_t readbacks_started = 0;
    std::size_t readbacks_taken = 0;
    bool newest_counts_owed = false;  ///< The ring was full at the latest cull.
    GpuTimer cull_timer;
    std::array<GpuTimer, 3> pass_timers;  ///< By Pass.

    [[nodiscard]] bool is_empty() const { return !has_blades && meshes.empty(); }

    /// Starts the counters on their way back, if there is room.
    void request_counts();

    /// Takes into `stats` whatever has come back.
    void poll(StateGuard& state);
};

}  // namespace sward::gl
