#pragma once

#include <memory>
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
    bool operator==(const Polyline&) const = default;
};

/// Closed, in either winding, convex or not. Where it crosses itself the even-odd rule decides.
struct Polygon {
    std::vector<Vec2d> points;
    bool operator==(const Polygon&) const = default;
};

/// A part of the ground plan.
using Shape = std::variant<RotatedBox, Circle, Polyline, Polygon>;

/// A shape in which no root grows.
struct Exclusion {
    Shape shape;
    std::vector<std::string> types;  ///< the names of the types that it keeps out; none means all
    bool operator==(const Exclusion&) const = default;
};

/// A shape that has been checked and made ready for tests. It is immutable and cheap to copy.
class SWARD_API Area {
public:
    static Result<Area> create(Shape shape);

    const Shape& shape() const noexcept;
    const Rect& bounds() const noexcept;
    bool contains(Vec2d point) const noexcept;
    /// Whether any point of the rectangle is in the shape, or within a hair of it.
    bool touches(const Rect& rect) const noexcept;

    /// For Sward's own use.
    const detail::Outline& outline() const noexcept { return *outline_; }

private:
    explicit Area(std::shared_ptr<const detail::Outline> outline);
    std::shared_ptr<const detail::Outline> outline_;
};

}  // namespace sward
