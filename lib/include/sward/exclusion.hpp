#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "sward/api.hpp"
#include "sward/geometry.hpp"
#include "sward/result.hpp"

namespace sward {

namespace detail {
struct Outline;
}  // namespace detail

struct RotatedBox {
    Vec2d centre;
    Vec2d half_size{1, 1};
    double yaw = 0;  ///< degrees about +y: at 90, the box's own x axis points along -z
    bool operator==(const RotatedBox&) const = default;
};

struct Circle {
    Vec2d centre;
    double radius = 1;
    bool operator==(const Circle&) const = default;
};

/// Everything within half of `width` of the line, so its ends and corners are round.
struct Polyline {
    std::vector<Vec2d> points;
    double width = 1;
    bool smooth = false;  ///< the line is a curve through the points
    bool operator==(const Polyline&) const = default;
};

/// Closed, in either winding, convex or not. Where it crosses itself the even-odd rule decides.
struct Polygon {
    std::vector<Vec2d> points;
    bool smooth = false;  ///< its edge is a curve through the points
    bool operator==(const Polygon&) const = default;
};

/// A part of the ground plan.
using Shape = std::variant<RotatedBox, Circle, Polyline, Polygon>;

namespace limits {
inline constexpr double max_falloff = 100;  ///< metres
}  // namespace limits

/// A shape in which no root grows.
struct Exclusion {
    Shape shape;
    std::vector<std::string> types;  ///< the names of the types that it keeps out; none means all
    /// Metres outside the shape over which the grass thins and shortens as it does at the edge of its paint.
    double falloff = 0;
    bool operator==(const Exclusion&) const = default;
};

/// A shape that has been checked and made ready for tests. It is immutable and cheap to copy.
class SWARD_API Area {
public:
    static Result<Area> create(Shape shape);
    /// Its shape, with its falloff.
    static Result<Area> of(const Exclusion& exclusion);

    const Shape& shape() const noexcept;
    double falloff() const noexcept;
    /// Along a polyline's middle or around a polygon or a box, with a curve as the straight edges that stand for it.
    /// Those that go around end where they begin. A circle has its centre, twice.
    std::span<const Vec2d> points() const noexcept;
    /// Of the shape, and all that its falloff can change.
    const Rect& bounds() const noexcept;
    bool contains(Vec2d point) const noexcept;
    /// Whether any point of the rectangle is in the shape, within a hair of it, or in reach of its falloff.
    bool touches(const Rect& rect) const noexcept;

private:
    friend struct detail::Outline;
    explicit Area(std::shared_ptr<const detail::Outline> outline);
    std::shared_ptr<const detail::Outline> outline_;
};

}  // namespace sward
