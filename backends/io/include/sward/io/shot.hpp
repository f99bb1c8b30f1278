// What a world file says of filming it: its named cameras, and the strokes that are made while a shot runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sward/geometry.hpp"

namespace sward::io {

/// A [[cameras]] table. Angles are degrees.
struct NamedCamera {
    std::string name;
    Vec3d position;
    bool above_ground = false;  ///< The position's y is measured from the ground under it.
    double yaw = 0;             ///< 0 looks along -z, and 90 along +x.
    double pitch = 0;           ///< Positive looks up.
    std::optional<double> fov;  ///< From the bottom of the picture to its top. None: the host's own.
    bool operator==(const NamedCamera&) const = default;
};

enum class StrokeTool : std::uint8_t { raise, lower, cut, burn };

/// A [[strokes]] table: a brush that moves along `points` at an even speed. Opening a world doesn't make it.
struct TimedStroke {
    StrokeTool tool = StrokeTool::raise;
    std::vector<Vec2d> points;  ///< At least one.
    Range time;                 ///< When it starts and ends, in seconds from a shot's first frame.
    double radius = 1;
    double amount = 0.5;  ///< A cut's height in metres, or else the brush's strength, from 0 to 1.
    bool operator==(const TimedStroke&) const = default;
};

struct Shot {
    std::vector<NamedCamera> cameras;  ///< In the order in which a shot passes them.
    std::vector<TimedStroke> strokes;
    bool operator==(const Shot&) const = default;
};

}  // namespace sward::io
