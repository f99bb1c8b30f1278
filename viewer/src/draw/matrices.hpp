// The matrices of the camera and of the sun's shadow cascades, all from positions relative to the camera. No GL here.
#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "draw/frame.hpp"
#include "draw/scene_block.hpp"

namespace sward::viewer {

/// Depth is reversed and runs from 0 to 1.
struct Pose {
    glm::mat4 view;
    glm::mat4 projection;

    [[nodiscard]] glm::mat4 to_clip() const { return projection * view; }
    [[nodiscard]] gl::CameraPose at(const Vec3d& camera) const;
};

struct Cascade {
    Pose pose;
    float texel = 0.0F;  ///< Metres.
};

/// Degrees, as in FrameCamera.
[[nodiscard]] glm::dvec3 direction_of(double yaw, double pitch);

/// It has no far plane.
[[nodiscard]] Pose pose_of(const FrameCamera& camera, FrameSize size);

/// From (x, y, 1) in normalised device coordinates to the direction that is seen there.
[[nodiscard]] glm::mat3 screen_to_ray(const Pose& pose);

/// Nearest first. Their size doesn't change as the camera turns, and they move by whole texels, so shadows don't crawl.
/// The near ones are smaller for an eye that is down among the blades.
[[nodiscard]] std::array<Cascade, cascade_count> fit_cascades(const FrameCamera& camera, FrameSize size,
                                                              const glm::vec3& to_sun, int texels,
                                                              double eye_height = 1.7);

}  // namespace sward::viewer
