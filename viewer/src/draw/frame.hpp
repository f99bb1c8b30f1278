#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "sward/geometry.hpp"
#include "sward/gl/frame.hpp"
#include "sward/grass.hpp"
#include "sward/look.hpp"

namespace sward::viewer {

/// Angles are degrees. Yaw 0 looks along -z and 90 along +x; a positive pitch looks up.
struct FrameCamera {
    Vec3d position;
    double yaw = 0.0;
    double pitch = 0.0;
    double fov = 55.0;  ///< From the bottom of the picture to its top.
};

/// Lit, and casts a shadow.
struct Sphere {
    Vec3d centre;
    float radius = 0.3F;
    Rgb colour{0.8F, 0.1F, 0.05F};
};

/// Unlit, and drawn faintly where something hides it.
struct OverlayLine {
    Vec3d from;
    Vec3d to;
    std::array<std::uint8_t, 4> colour{255, 255, 255, 255};  ///< sRGB and alpha.
};

struct FrameSize {
    int width = 0;
    int height = 0;
    bool operator==(const FrameSize&) const = default;
};

/// All that changes from one frame to the next.
struct Frame {
    FrameCamera camera;
    FrameSize size;
    double time = 0.0;  ///< Seconds.
    Wind wind;
    Season season{};
    double distance_scale = 1.0;  ///< Multiplies the cull distances of this camera alone, as a scope does.
    std::span<const gl::Trampler> tramplers;
    std::span<const Sphere> spheres;
    std::span<const OverlayLine> lines;
    double eye_height = 1.7;  ///< Metres above the ground. The near shadows are fitted to it.
    float grass_share = 1;    ///< Of the plants of the densest quality level, those that the settings leave.
    std::optional<LayerId> shown_layer = {};  ///< Whose weights tint the picture.
};

}  // namespace sward::viewer
