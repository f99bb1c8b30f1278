#pragma once

#include <span>

#include "stage/stage.hpp"

namespace sward::viewer {

/// Rolls a ball over the ground through `points`, of which there is at least one, so that it arrives at the frame's
/// time. Returns the ball where it stops. The oldest part of its trail has begun to recover by then.
Result<Sphere> roll_ball(Stage& stage, std::span<const Vec2d> points, const Frame& frame);

}  // namespace sward::viewer
