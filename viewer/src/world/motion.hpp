// What moves through the world: the camera, flying or on foot, and thrown balls.
#pragma once

#include "world/camera.hpp"
#include "world/ground.hpp"

namespace sward::viewer {

/// What the keys and the mouse ask for in one frame.
struct Steering {
    double forward = 0;  ///< -1 to 1, as are the next two
    double right = 0;
    double up = 0;
    double turn = 0;   ///< degrees to the right
    double tilt = 0;   ///< degrees upwards
    double speed = 0;  ///< metres a second
    bool walking = false;
};

/// A walking camera stays at eye height, and a flying one above the ground. Neither leaves Sward's range.
Camera steer(Camera camera, const Steering& steering, const Ground& ground, double seconds);

class Ball {
public:
    static constexpr double radius = 0.35;

    static Ball thrown_from(const Camera& camera);

    /// Flies, bounces and rolls.
    void advance(const Ground& ground, double seconds);

    const Vec3d& position() const { return position_; }
    /// Before the latest `advance`.
    const Vec3d& previous_position() const { return previous_; }
    bool resting() const { return resting_; }

private:
    void step(const Ground& ground, double seconds);

    Vec3d position_;
    Vec3d previous_;
    Vec3d velocity_;
    bool resting_ = false;
};

}  // namespace sward::viewer
