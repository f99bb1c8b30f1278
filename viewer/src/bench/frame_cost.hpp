#pragma once

#include "bench/gpu_scene.hpp"

namespace sward::viewer {

struct FrameCost {
    Report report;
    double cull_and_colour_ms = 0;
    double grass_ms = 0;
};

/// The GPU's times for the grass, as medians over frames in the wind. It settles the scene first.
Result<FrameCost> cost_of_frames(GpuScene& scene, const Camera& camera);

}  // namespace sward::viewer
