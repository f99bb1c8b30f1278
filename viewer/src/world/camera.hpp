#pragma once

#include <cmath>
#include <numbers>

#include <sward/geometry.hpp>

namespace sward::viewer {

/// Of a standing adult, in metres.
inline constexpr double eye_height = 1.7;

constexpr double to_radians(double degrees) { return degrees * std::numbers::pi / 180; }
constexpr double to_degrees(double radians) { return radians * 180 / std::numbers::pi; }

constexpr Vec2d plan_of(const Vec3d& point) { return {point.x, point.z}; }

inline double metres_between(Vec2d a, Vec2d b) { return std::hypot(a.x - b.x, a.z - b.z); }

struct Ray {
    Vec3d origin;
    Vec3d direction;  ///< of length 1

    Vec3d at(double distance) const {
        return {origin.x + direction.x * distance, origin.y + direction.y * distance,
                origin.z + direction.z * distance};
    }
};

/// Angles are degrees.
struct Camera {
    Vec3d position;
    double yaw = 0;    ///< 0 looks along -z, and 90 along +x
    double pitch = 0;  ///< positive looks up

    /// Through the point (x, y) of a picture plane 1 m ahead, where x runs to the right and y upwards.
    Ray ray(double x = 0, double y = 0) const {
        const double length = std::sqrt(x * x + y * y + 1);
        const double rise = y * std::cos(to_radians(pitch)) + std::sin(to_radians(pitch));
        const double ahead = std::cos(to_radians(pitch)) - y * std::sin(to_radians(pitch));
        const double sine = std::sin(to_radians(yaw));
        const double cosine = std::cos(to_radians(yaw));
        return {position, {(x * cosine + ahead * sine) / length, rise / length, (x * sine - ahead * cosine) / length}};
    }
};

}  // namespace sward::viewer
