#include "world/exclusion_tool.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sward::viewer {
namespace {

/// A shorter drag is a click, in metres.
constexpr double least_drag = 0.2;

/// `along` a heading in radians about +y, as a box's yaw is, and then `across` it.
Vec2d offset(Vec2d from, double heading, double along, double across = 0) {
    return {from.x + along * std::cos(heading) + across * std::sin(heading),
            from.z - along * std::sin(heading) + across * std::cos(heading)};
}

double heading_of(Vec2d from, Vec2d to) { return std::atan2(from.z - to.z, to.x - from.x); }

void append_arc(std::vector<Vec2d>& loop, Vec2d centre, double radius, double first, double turns) {
    const int steps = static_cast<int>(48 * turns);
    for (int i = 0; i <= steps; ++i)
        loop.push_back(offset(centre, first + to_radians(360 * turns * i / steps), radius));
}

/// Empty unless the shape is smooth, and has enough points.
std::vector<Vec2d> curve_of(const Shape& shape) {
    const auto* path = std::get_if<Polyline>(&shape);
    if (!(path != nullptr ? path->smooth : std::get<Polygon>(shape).smooth)) return {};
    const Result<Area> area = Area::create(shape);
    return area ? std::vector(area->points().begin(), area->points().end()) : std::vector<Vec2d>();
}

/// Along one side of a curve, round its end, and back along the other.
std::vector<Vec2d> around(std::vector<Vec2d> curve, double radius) {
    std::vector<Vec2d> loop;
    for (int side = 0; side < 2; ++side) {
        for (std::size_t i = 1; i + 1 < curve.size(); ++i)
            loop.push_back(offset(curve[i], heading_of(curve[i - 1], curve[i + 1]), 0, radius));
        append_arc(loop, curve.back(), radius, heading_of(curve[curve.size() - 2], curve.back()) - to_radians(90), 0.5);
        std::ranges::reverse(curve);
    }
    return loop;
}

void shift(Shape& shape, Vec2d by) {
    const auto move = [by](Vec2d& point) { point = {point.x + by.x, point.z + by.z}; };
    std::visit(
        [&](auto& kind) {
            if constexpr (requires { kind.centre; }) {
                move(kind.centre);
            } else {
                for (Vec2d& point : kind.points) move(point);
            }
        },
        shape);
}

}  // namespace

void ExclusionTool::press(const World& world, Vec2d point) {
    selected.reset();
    const std::vector<Exclusion>& exclusions = world.description().exclusions;
    for (std::size_t i = 0; points_.empty() && i < exclusions.size(); ++i) {
        if (const auto area = Area::create(exclusions[i].shape); area && area->contains(point)) selected = i;
    }
    if (selected) {
        held_at_ = point;
    } else if (dragged_out()) {
        points_ = {point, point};
    } else {
        points_.push_back(point);
    }
}

Status ExclusionTool::move(const World& world, Editor& editor, Vec2d point) {
    if (!points_.empty()) points_.back() = point;
    if (!held_at_ || *held_at_ == point || !selected || *selected >= world.description().exclusions.size()) return {};
    io::WorldDescription description = world.description();
    shift(description.exclusions[*selected].shape, {point.x - held_at_->x, point.z - held_at_->z});
    held_at_ = point;
    return editor.replant(description);
}

Status ExclusionTool::release(const World& world, Editor& editor) {
    held_at_.reset();
    return dragged_out() ? finish(world, editor) : Status{};
}

Status ExclusionTool::finish(const World& world, Editor& editor) {
    std::optional<Shape> shape = draft();
    if (!shape) return {};
    io::WorldDescription description = world.description();
    description.exclusions.push_back({.shape = *std::move(shape), .falloff = falloff});
    Status placed = editor.replant(description);
    if (placed) selected = description.exclusions.size() - 1;
    // A polygon that still lacks a corner can be carried on.
    if (placed || dragged_out()) points_.clear();
    return placed;
}

void ExclusionTool::cancel() {
    points_.clear();
    held_at_.reset();
    selected.reset();
}

Status ExclusionTool::remove_selected(const World& world, Editor& editor) {
    io::WorldDescription description = world.description();
    if (!selected || *selected >= description.exclusions.size()) return {};
    description.exclusions.erase(description.exclusions.begin() + static_cast<std::ptrdiff_t>(*selected));
    cancel();
    return editor.replant(description);
}

std::optional<Shape> ExclusionTool::draft() const {
    if (points_.empty()) return std::nullopt;
    const Vec2d first = points_.front();
    const Vec2d last = points_.back();
    const double length = std::hypot(last.x - first.x, last.z - first.z);
    switch (kind) {
        case ShapeKind::circle: return Circle{first, length < least_drag ? width / 2 : length};
        case ShapeKind::box:
            if (length < least_drag) return RotatedBox{first, {width / 2, width / 2}};
            return RotatedBox{{(first.x + last.x) / 2, (first.z + last.z) / 2},
                              {length / 2, width / 2},
                              to_degrees(heading_of(first, last))};
        case ShapeKind::path: return Polyline{points_, width, smooth};
        case ShapeKind::polygon: break;
    }
    return Polygon{points_, smooth};
}

std::vector<std::vector<Vec2d>> outline_of(const Shape& shape) {
    std::vector<std::vector<Vec2d>> loops;
    if (const auto* circle = std::get_if<Circle>(&shape)) {
        append_arc(loops.emplace_back(), circle->centre, circle->radius, 0, 1);
    } else if (const auto* box = std::get_if<RotatedBox>(&shape)) {
        std::vector<Vec2d>& loop = loops.emplace_back();
        for (const auto& [x, z] : {std::pair{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
            loop.push_back(offset(box->centre, to_radians(box->yaw), x * box->half_size.x, z * box->half_size.z));
        }
    } else if (std::vector<Vec2d> curve = curve_of(shape); !curve.empty()) {
        const auto* line = std::get_if<Polyline>(&shape);
        loops.push_back(line != nullptr ? around(curve, line->width / 2) : std::move(curve));
    } else if (const auto* path = std::get_if<Polyline>(&shape)) {
        for (std::size_t i = path->points.size() > 1 ? 1 : 0; i < path->points.size(); ++i) {
            const Vec2d from = path->points[i > 0 ? i - 1 : 0];
            const double heading = heading_of(from, path->points[i]);
            append_arc(loops.emplace_back(), from, path->width / 2, heading + to_radians(90), 0.5);
            append_arc(loops.back(), path->points[i], path->width / 2, heading - to_radians(90), 0.5);
        }
    } else {
        loops.push_back(std::get<Polygon>(shape).points);
    }
    return loops;
}

}  // namespace sward::viewer
