#include "world/motion.hpp"

#include <algorithm>
#include <cmath>

namespace sward::viewer {
namespace {

constexpr double flying_clearance = 0.25;
constexpr double max_pitch = 89.9;

constexpr double gravity = 9.81;
constexpr double throw_speed = 11;
constexpr double bounce = 0.4;             ///< the share of the speed into the ground that comes back
constexpr double rolling_drag = 1.6;       ///< metres a second squared: long grass is slow to roll through
constexpr double longest_step = 1.0 / 60;  ///< seconds

Vec3d plus(const Vec3d& a, const Vec3d& b, double times) {
    return {a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

double dot(const Vec3d& a, const Vec3d& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

Vec3d within_range(const Vec3d& point) {
    const auto clamp = [](double value) { return std::clamp(value, -limits::max_coordinate, limits::max_coordinate); };
    return {clamp(point.x), clamp(point.y), clamp(point.z)};
}

Vec3d normal_at(const Ground& ground, const Vec3d& on_ground) {
    constexpr double step = 0.05;
    const Vec3d normal{on_ground.y - ground.height_at({on_ground.x + step, on_ground.z}), step,
                       on_ground.y - ground.height_at({on_ground.x, on_ground.z + step})};
    return plus({}, normal, 1 / std::sqrt(dot(normal, normal)));
}

}  // namespace

Camera steer(Camera camera, const Steering& steering, const Ground& ground, double seconds) {
    camera.yaw = std::remainder(camera.yaw + steering.turn, 360);
    camera.pitch = std::clamp(camera.pitch + steering.tilt, -max_pitch, max_pitch);

    const Vec3d ahead = Camera{.yaw = camera.yaw, .pitch = steering.walking ? 0 : camera.pitch}.ray().direction;
    const Vec3d right = Camera{.yaw = camera.yaw + 90}.ray().direction;
    const Vec3d way =
        plus(plus({0, steering.walking ? 0 : steering.up, 0}, ahead, steering.forward), right, steering.right);
    const double distance = steering.speed * seconds / std::max(1.0, std::sqrt(dot(way, way)));
    camera.position = within_range(plus(camera.position, way, distance));

    const double floor = ground.height_at(plan_of(camera.position));
    camera.position.y = steering.walking ? floor + eye_height : std::max(camera.position.y, floor + flying_clearance);
    return camera;
}

Ball Ball::thrown_from(const Camera& camera) {
    const Ray aim = camera.ray();
    Ball ball;
    ball.position_ = ball.previous_ = plus(aim.at(1), {0, -1, 0}, 0.4);
    ball.velocity_ = plus({0, 1.5, 0}, aim.direction, throw_speed);
    return ball;
}

void Ball::advance(const Ground& ground, double seconds) {
    previous_ = position_;
    const int steps = static_cast<int>(std::ceil(seconds / longest_step));
    for (int i = 0; i < steps; ++i) step(ground, seconds / steps);
}

void Ball::step(const Ground& ground, double seconds) {
    // A resting ball wakes when the ground under it is sculpted.
    if (resting_ && std::abs(position_.y - radius - ground.height_at(plan_of(position_))) < 1e-3) return;
    resting_ = false;
    velocity_.y -= gravity * seconds;
    position_ = within_range(plus(position_, velocity_, seconds));
    const Vec3d under = ground.point_at(plan_of(position_));
    if (position_.y > under.y + radius) return;

    position_.y = under.y + radius;
    const Vec3d normal = normal_at(ground, under);
    const double into = std::min(0.0, dot(velocity_, normal));
    velocity_ = plus(velocity_, normal, -into * (into < -1 ? 1 + bounce : 1));
    const double speed = std::sqrt(dot(velocity_, velocity_));
    resting_ = speed <= rolling_drag * seconds;
    velocity_ = resting_ ? Vec3d{} : plus(velocity_, velocity_, -rolling_drag * seconds / speed);
}

}  // namespace sward::viewer
