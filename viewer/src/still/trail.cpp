#include "still/trail.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sward::viewer {
namespace {

constexpr float ball_radius = 0.6F;
/// Short enough for a capsule to follow the ground.
constexpr double stride = 0.5;
constexpr double most_strides_a_leg = 2000;
/// The roll takes this many updates, and this share of the time that a trail lasts.
constexpr std::size_t updates = 12;
constexpr double share_of_recovery = 0.3;

std::vector<gl::Trampler> capsules_along(const Ground& ground, std::span<const Vec2d> points) {
    // Sunk a little, as a heavy ball is, so that it flattens more than a line.
    const auto centre_over = [&](Vec2d point) {
        return Vec3d{point.x, ground.height_at(point) + 0.7 * ball_radius, point.z};
    };
    std::vector<gl::Trampler> capsules = {{centre_over(points[0]), centre_over(points[0]), ball_radius}};
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Vec2d from = points[i - 1];
        const Vec2d to = points[i];
        const double length = std::hypot(to.x - from.x, to.z - from.z);
        const int strides = static_cast<int>(std::min(std::ceil(length / stride), most_strides_a_leg));
        for (int step = 1; step <= strides; ++step) {
            const double t = static_cast<double>(step) / strides;
            capsules.push_back({capsules.back().to,
                                centre_over({std::lerp(from.x, to.x, t), std::lerp(from.z, to.z, t)}), ball_radius});
        }
    }
    return capsules;
}

}  // namespace

Result<Sphere> roll_ball(Stage& stage, std::span<const Vec2d> points, const Frame& frame) {
    const std::vector<gl::Trampler> capsules = capsules_along(stage.world().ground(), points);
    const double seconds_an_update = share_of_recovery * stage.settings().render.trample_recovery / updates;
    for (std::size_t update = 0; update < updates; ++update) {
        const std::size_t first = capsules.size() * update / updates;
        const std::size_t end = capsules.size() * (update + 1) / updates;
        const Status updated =
            stage.grass().update({.time = frame.time - static_cast<double>(updates - 1 - update) * seconds_an_update,
                                  .focus = frame.camera.position,
                                  .wind = frame.wind,
                                  .tramplers = std::span(capsules).subspan(first, end - first)});
        if (!updated) return updated.error();
    }
    return Sphere{.centre = capsules.back().to, .radius = ball_radius};
}

}  // namespace sward::viewer
