#pragma once

#include <memory>
#include <optional>

#include "cull/culled_camera.hpp"
#include "device/readback.hpp"
#include "sward/gpu/frame.hpp"

namespace sward::gpu {

/// A cull's result. It holds copies of all that it draws, so it stays whole whatever happens to patches and looks.
struct CameraState : CulledCamera {
    struct PassTimers {
        GpuTimer draws;
        GpuTimer ahead;  ///< Of bands that are rasterised ahead.
        bool ran_ahead = false;
    };

    // They hold objects of the device too.
    ~CameraState() {
        meshes.clear();
        blade_textures.reset();
    }

    std::shared_ptr<Device> device;  ///< Before the objects, so that it outlives them.

    Buffer plants;
    Buffer commands;
    Buffer counters;

    Rasteriser rasteriser = Rasteriser::hardware;  ///< Fixed by the cull, so that all its passes agree on depth.
    std::optional<Rasteriser> depth_drawn_by;      ///< The latest pass since then that wrote depth.

    std::uint64_t culls = 0;

    CameraStats stats;
    std::uint64_t visible_patches = 0;  ///< By the latest cull's plan.
    std::uint64_t unlisted_plants = 0;
    int roomy_culls = 0;                ///< In a row, that needed under half of `plants`.
    std::array<Readback, 4> readbacks;  ///< Of the counters, in a ring.
    std::size_t readbacks_started = 0;
    std::size_t readbacks_taken = 0;
    bool newest_counts_owed = false;  ///< The ring was full at the latest cull.
    GpuTimer cull_timer;
    std::array<PassTimers, 3> pass_timers;

    PassTimers& timers_of(Pass pass) { return pass_timers.at(static_cast<std::size_t>(pass)); }

    /// The first step of a cull, so that one that fails at any point leaves nothing to draw.
    void forget_plants();

    /// Starts the counters on their way back, if there is room.
    void request_counts();

    /// Takes into `stats` whatever has come back.
    void poll();
};

}  // namespace sward::gpu
