// Smooth shapes: a centripetal Catmull-Rom spline, which neither loops nor overshoots where points are unevenly spaced.
#include <algorithm>
#include <cmath>

#include "ground/outline.hpp"

namespace sward::detail {
namespace {

constexpr double curve_tolerance = 0.01;  // metres between the curve and its edges
constexpr double most_edges_per_span = 256;

Vec2d from_to(Vec2d a, Vec2d b) { return {b.x - a.x, b.z - a.z}; }
Vec2d weighted_sum(double p, Vec2d a, double q, Vec2d b) { return {p * a.x + q * b.x, p * a.z + q * b.z}; }
double length_of(Vec2d v) { return std::sqrt(v.x * v.x + v.z * v.z); }

/// From the point between two legs to the Bezier control point of the span along `own`.
Vec2d handle_of(Vec2d own, Vec2d other) {
    const double a = std::sqrt(length_of(own));
    const double b = std::sqrt(length_of(other));
    return weighted_sum(b / (3 * (a + b)), own, a * a / (3 * b * (a + b)), other);
}

/// Adds the points of a span after its first. All but the last sum is relative to that one, so it is as true far out.
void add_span(Vec2d from, Vec2d to, Vec2d leg_before, Vec2d leg_after, std::vector<Vec2d>& points) {
    const Vec2d leg = from_to(from, to);
    const Vec2d first = handle_of(leg, leg_before);
    const Vec2d second = from_to(handle_of(leg, leg_after), leg);
    const double bend = std::max(length_of(from_to(first, from_to(first, second))),
                                 length_of(from_to(from_to(first, second), from_to(second, leg))));
    const double edges = std::clamp(std::ceil(std::sqrt(0.75 * bend / curve_tolerance)), 1.0, most_edges_per_span);
    for (int edge = 1; edge < static_cast<int>(edges); ++edge) {
        const double t = edge / edges;
        const double s = 1 - t;
        const Vec2d offset = weighted_sum(3 * s * t, weighted_sum(s, first, t, second), t * t * t, leg);
        points.push_back({from.x + offset.x, from.z + offset.z});
    }
    points.push_back(to);
}

}  // namespace

Chain smoothed(Chain chain) {
    std::vector<Vec2d> knots{chain.points[0]};
    for (const Vec2d point : chain.points) {
        if (length_of(from_to(knots.back(), point)) > hair) knots.push_back(point);
    }
    if (knots.size() < 3) return chain;
    const bool loops = length_of(from_to(knots.back(), knots[0])) <= hair;
    if (loops) knots.back() = knots[0];

    const std::size_t last = knots.size() - 2;
    const auto leg = [&knots](std::size_t span) { return from_to(knots[span], knots[span + 1]); };
    chain.points = {knots[0]};
    for (std::size_t span = 0; span <= last; ++span) {
        // An open end goes straight on.
        const std::size_t before = span > 0 ? span - 1 : loops ? last : 0;
        const std::size_t after = span < last ? span + 1 : loops ? 0 : last;
        add_span(knots[span], knots[span + 1], leg(before), leg(after), chain.points);
    }
    return chain;
}

}  // namespace sward::detail
