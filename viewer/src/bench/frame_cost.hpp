#pragma once

#include "bench/gpu_scene.hpp"

namespace sward::viewer {

struct NamedCamera {
    const char* name;
    Camera camera;
};

/// On the default world. The first is where the viewer starts.
inline constexpr std::array<NamedCamera, 3> landscape_cameras{{{"eye_height", {{0, 28.6, -64}, 270, -7.2}},
                                                               {"hilltop", {{-110, 57, -360}, 215, -10}},
                                                               {"facing_a_slope", {{0, 28.6, -64}, 340, 0}}}};

struct FrameCost {
    Report report;
    double cull_and_colour_ms = 0;
    double grass_ms = 0;
};

/// The GPU's times for the grass, as medians over frames in the wind. It settles the scene first.
Result<FrameCost> cost_of_frames(GpuScene& scene, const Camera& camera);

}  // namespace sward::viewer
