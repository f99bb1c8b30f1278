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

/// What an Area holds.
struct Outline {
    Shape shape;
    Chain chain;
    Rect bounds;
    std::vector<Rect> runs;  // the bounds of each run of edges, so that a long road costs only its nearby part

    /// Visits the edges that may reach into a rectangle, until the visitor returns true.
    template <class Visitor>
    bool any_edge(const Rect& near, Visitor visit) const {
        for (std::size_t run = 0; run < runs.size(); ++run) {
            if (!runs[run].overlaps(near)) continue;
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
