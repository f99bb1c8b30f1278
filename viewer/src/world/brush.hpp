#pragma once

#include <optional>

#include "world/ground.hpp"

namespace sward::viewer {

enum class BrushKind { raise, lower, smooth, paint, erase, cut_hole, fill_hole };

struct Brush {
    BrushKind kind = BrushKind::raise;
    double radius = 4;      ///< metres
    double strength = 0.5;  ///< 0 to 1: how fast it works
    LayerId layer{};        ///< that `paint` and `erase` work on
};

/// The radius that a brush really has on this ground: it always reaches a sample, and never more than a frame can
/// write.
double effective_radius(const Brush& brush, const io::TerrainLayout& layout);

/// Holds a brush on the ground for a time. Returns a rectangle outside which nothing has changed, rule layers included,
/// or nothing if the brush had no effect.
std::optional<Rect> dab(Ground& ground, const Brush& brush, Vec2d centre, double seconds);

}  // namespace sward::viewer
