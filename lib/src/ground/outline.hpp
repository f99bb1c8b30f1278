#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "sward/exclusion.hpp"

namespace sward::detail {

/// Metres: far above the rounding of any coordinate.
inline constexpr double hair = 1e-6;
inline constexpr std::size_t edges_per_run = 16;

/// Every shape is a chain of edges: either all that is within `radius` of it, or all that it encloses.
struct Chain {
    std::vector<Vec2d> points;  // at least two
    double radius = 0;
    bool closed = false;
};

/// The chain that stands for a curve through a chain's points, as docs/placement.md gives it.
Chain smoothed(Chain chain);

inline double squared_distance(Vec2d point, Vec2d a, Vec2d b) {
    const Vec2d along{b.x - a.x, b.z - a.z};
    const Vec2d offset{point.x - a.x, point.z - a.z};
    const double length = along.x * along.x + along.z * along.z;
    const double t = length > 0 ? std::clamp((offset.x * along.x + offset.z * along.z) / length, 0.0, 1.0) : 0;
    const Vec2d apart{offset.x - along.x * t, offset.z - along.z * t};
    return apart.x * apart.x + apart.z * apart.z;
}

/// What an Area holds.
struct Outline {
    Shape shape;
    Chain chain;
    double falloff = 0;
    double falloff_texel = 0;  // how far apart the falloff is sampled
    double reach = 0;          // from the chain, of all that the area changes
    Rect bounds;
    /// The bounds of each run of edges, then of each run of those, and so on. So a long road costs only its nearby
    /// part.
    std::vector<std::vector<Rect>> runs;

    static const Outline& of(const Area& area) { return *area.outline_; }

    /// Visits the edges that may reach into a rectangle, until the visitor returns true.
    template <class Visitor>
    bool any_edge(const Rect& near, Visitor visit) const {
        return any_edge_under(runs.size() - 1, 0, near, visit);
    }

private:
    template <class Visitor>
    bool any_edge_under(std::size_t level, std::size_t first, const Rect& near, Visitor& visit) const {
        const std::vector<Rect>& boxes = runs[level];
        for (std::size_t run = first; run < std::min(first + edges_per_run, boxes.size()); ++run) {
            if (!boxes[run].overlaps(near)) continue;
            if (level > 0) {
                if (any_edge_under(level - 1, run * edges_per_run, near, visit)) return true;
                continue;
            }
            const std::size_t end = std::min((run + 1) * edges_per_run, chain.points.size() - 1);
            for (std::size_t edge = run * edges_per_run; edge < end; ++edge) {
                if (visit(chain.points[edge], chain.points[edge + 1])) return true;
            }
        }
        return false;
    }
};

/// Finds where an area crosses strips of a rectangle that run along x. A walk over those stretches costs what the area
/// covers, however thin or hollow it is. Use one scanner for many areas, and it allocates only once.
class Scanner {
public:
    struct Stretch {
        Range x;
        bool inside = false;  ///< all of it is in the area; otherwise some of it may be
    };

    /// The area has to outlive the calls of `stretches`.
    void start(const Area& area, const Rect& window);
    /// In order of x. The area has no other point in this strip of the window. They last until the next call.
    std::span<const Stretch> stretches(Range z);

private:
    /// All that is within the radius of one edge: a disc at each end, and two sides.
    struct Capsule {
        Vec2d low;  // the end with less z
        Vec2d high;
        Vec2d to_side;
        double run = 0;  // along x, for each metre along z
    };

    Range crossing(const Capsule& capsule, Range z) const;

    const Area* area_ = nullptr;
    Range window_x_;
    double radius_ = 0;
    std::vector<Capsule> capsules_;
    std::vector<Range> crossings_;
    std::vector<Stretch> stretches_;
};

}  // namespace sward::detail
