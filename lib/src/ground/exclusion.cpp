#include "sward/exclusion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "ground/outline.hpp"
#include "support/checks.hpp"
#include "support/rectangles.hpp"
#include "support/trigonometry.hpp"
#include "sward/detail/errors.hpp"
#include "sward/detail/finite.hpp"

namespace sward {
namespace {

using detail::Chain;
using detail::edges_per_run;
using detail::hair;
using detail::Outline;

constexpr Range extent_range{0, limits::max_coordinate};

Vec2d operator-(Vec2d a, Vec2d b) { return {a.x - b.x, a.z - b.z}; }
double dot(Vec2d a, Vec2d b) { return a.x * b.x + a.z * b.z; }
double cross(Vec2d a, Vec2d b) { return a.x * b.z - a.z * b.x; }

double squared_distance(Vec2d point, const Rect& rect) {
    const Vec2d apart =
        point - Vec2d{std::clamp(point.x, rect.min.x, rect.max.x), std::clamp(point.z, rect.min.z, rect.max.z)};
    return dot(apart, apart);
}

Rect bounds_of(std::span<const Vec2d> points, double margin) {
    Rect rect{points[0], points[0]};
    for (const Vec2d point : points) rect = detail::enclosing(rect, {point, point});
    return detail::grown(rect, margin);
}

bool comes_within(Vec2d a, Vec2d b, const Rect& rect, double reach) {
    const double limit = reach * reach;
    if (squared_distance(a, rect) <= limit || squared_distance(b, rect) <= limit) return true;
    int left = 0;
    for (const Vec2d corner : {rect.min, rect.max, Vec2d{rect.min.x, rect.max.z}, Vec2d{rect.max.x, rect.min.z}}) {
        if (detail::squared_distance(corner, a, b) <= limit) return true;
        left += cross(b - a, corner - a) > 0 ? 1 : 0;
    }
    return left % 4 != 0 && bounds_of(std::array{a, b}, hair).overlaps(rect);
}

detail::Checks check_points(const char* name, std::span<const Vec2d> points, std::size_t fewest) {
    detail::Checks checks(name);
    checks.require(points.size() >= fewest,
                   "points must number at least " + std::to_string(fewest) + ", not " + std::to_string(points.size()));
    for (const Vec2d point : points) checks.within("points", point, detail::coordinate_range);
    return checks;
}

Result<Chain> chain_of(const RotatedBox& box) {
    detail::Checks checks("box");
    checks.within("centre", box.centre, detail::coordinate_range);
    checks.within("half_size", box.half_size, extent_range);
    checks.require(box.half_size.x > 0 && box.half_size.z > 0, "half_size must be above 0");
    checks.require(detail::is_finite(box.yaw), "yaw must be a finite number");
    if (!checks.status()) return checks.status().error();

    const detail::SinCos turn = detail::sin_cos(box.yaw);
    Chain chain{.closed = true};
    for (const Vec2d sign : {Vec2d{-1, -1}, Vec2d{1, -1}, Vec2d{1, 1}, Vec2d{-1, 1}, Vec2d{-1, -1}}) {
        const Vec2d own{sign.x * box.half_size.x, sign.z * box.half_size.z};
        chain.points.push_back({box.centre.x + (own.x * turn.cos + own.z * turn.sin),
                                box.centre.z + (own.z * turn.cos - own.x * turn.sin)});
    }
    return chain;
}

Result<Chain> chain_of(const Circle& circle) {
    detail::Checks checks("circle");
    checks.within("centre", circle.centre, detail::coordinate_range);
    checks.within("radius", circle.radius, extent_range);
    checks.require(circle.radius > 0, "radius must be above 0");
    if (!checks.status()) return checks.status().error();
    return Chain{{circle.centre, circle.centre}, circle.radius};
}

Result<Chain> chain_of(const Polyline& line) {
    detail::Checks checks = check_points("polyline", line.points, 2);
    checks.within("width", line.width, extent_range);
    checks.require(line.width > 0, "width must be above 0");
    if (!checks.status()) return checks.status().error();
    const Chain chain{line.points, line.width / 2};
    return line.smooth ? detail::smoothed(chain) : chain;
}

Result<Chain> chain_of(const Polygon& polygon) {
    const detail::Checks checks = check_points("polygon", polygon.points, 3);
    if (!checks.status()) return checks.status().error();
    Chain chain{polygon.points, 0, true};
    chain.points.push_back(polygon.points[0]);
    return polygon.smooth ? detail::smoothed(chain) : chain;
}

/// The power of two that gives a falloff four to eight texels, within what a tile can afford.
double texel_for(double falloff) {
    constexpr int finest = -4;
    return falloff > 0 ? std::ldexp(1.0, std::max(std::ilogb(falloff) - 2, finest)) : 0;
}

std::vector<std::vector<Rect>> runs_of(std::span<const Vec2d> points, double margin) {
    std::vector<std::vector<Rect>> levels(1);
    for (std::size_t first = 0; first + 1 < points.size(); first += edges_per_run) {
        levels[0].push_back(
            bounds_of(points.subspan(first, std::min(edges_per_run + 1, points.size() - first)), margin));
    }
    while (levels.back().size() > edges_per_run) {
        std::vector<Rect> above;
        for (std::size_t run = 0; run < levels.back().size(); ++run) {
            const Rect& box = levels.back()[run];
            if (run % edges_per_run == 0) above.push_back(box);
            above.back() = detail::enclosing(above.back(), box);
        }
        levels.push_back(std::move(above));
    }
    return levels;
}

Outline outline_of(const Exclusion& exclusion, Chain chain) {
    Outline outline{exclusion.shape, std::move(chain), exclusion.falloff, texel_for(exclusion.falloff)};
    // A texel counts as far as its diagonal.
    outline.reach = outline.chain.radius + hair + (outline.falloff + 1.5 * outline.falloff_texel);
    outline.bounds = bounds_of(outline.chain.points, outline.reach);
    outline.runs = runs_of(outline.chain.points, outline.reach);
    return outline;
}

}  // namespace

Area::Area(std::shared_ptr<const Outline> outline) : outline_(std::move(outline)) {}

Result<Area> Area::create(Shape shape) { return of({std::move(shape)}); }

Result<Area> Area::of(const Exclusion& exclusion) {
    return detail::without_exceptions([&]() -> Result<Area> {
        if (!(exclusion.falloff >= 0 && exclusion.falloff <= limits::max_falloff)) {
            return Error{"falloff must be between 0 and " + detail::text_of(limits::max_falloff) + ", not " +
                         detail::text_of(exclusion.falloff)};
        }
        Result<Chain> chain = std::visit([](const auto& kind) { return chain_of(kind); }, exclusion.shape);
        if (!chain) return chain.error();
        return Area(std::make_shared<const Outline>(outline_of(exclusion, *std::move(chain))));
    });
}

const Shape& Area::shape() const noexcept { return outline_->shape; }
double Area::falloff() const noexcept { return outline_->falloff; }
std::span<const Vec2d> Area::points() const noexcept { return outline_->chain.points; }
const Rect& Area::bounds() const noexcept { return outline_->bounds; }

bool Area::contains(Vec2d point) const noexcept {
    if (!outline_->bounds.contains(point)) return false;
    if (!outline_->chain.closed) {
        const double limit = outline_->chain.radius * outline_->chain.radius;
        return outline_->any_edge({point, point},
                                  [&](Vec2d a, Vec2d b) { return detail::squared_distance(point, a, b) <= limit; });
    }
    bool inside = false;
    outline_->any_edge({point, {outline_->bounds.max.x, point.z}}, [&](Vec2d a, Vec2d b) {
        if ((a.z > point.z) != (b.z > point.z) && (cross(b - a, point - a) > 0) == (b.z > a.z)) inside = !inside;
        return false;
    });
    return inside;
}

bool Area::touches(const Rect& rect) const noexcept {
    if (!outline_->bounds.overlaps(rect)) return false;
    return outline_->any_edge(rect, [&](Vec2d a, Vec2d b) { return comes_within(a, b, rect, outline_->reach); }) ||
           contains(rect.min);
}

}  // namespace sward
