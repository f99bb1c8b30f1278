#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sward/placement.hpp"
#include "sward/surface.hpp"

namespace sward::detail {

struct Posts;

/// How far a changed post or texel is felt, since ground is blended between them. That may be of a layer which only one
/// of the two revisions has.
Vec2d reach_of_a_sample(const Surface& before, const Surface& after);

/// What differs under one cell.
struct CellChange {
    bool ground = false;  // heights or holes, or anything at all where there is no exact diff
    std::vector<LayerId> layers;

    bool any() const { return ground || !layers.empty(); }
    bool dirties(const Placement& placement) const;
};

/// Compares two revisions of a chunk a cell at a time, so that the work can be shared out and limited to the cells that
/// matter. It is exact for two heightfields of one layout, and then `changed` only narrows the search. For other
/// surfaces all of `changed` differs. Thread-safe; the surfaces must outlive it.
class SurfaceDiff {
public:
    /// The rectangles are closed: posts on their edges count. None means that the host named nothing.
    SurfaceDiff(const Grid& grid, const Surface& before, const Surface& after, const Rect& bounds,
                std::span<const Rect> changed);

    /// No cell outside these differs. They may overlap.
    std::span<const CellRange> reach() const { return reach_; }
    /// About how many samples one call of `at` may read.
    double samples_per_cell() const;
    CellChange at(Cell cell) const;

private:
    Grid grid_;
    const Posts* before_ = nullptr;  // both null without an exact diff
    const Posts* after_ = nullptr;
    std::vector<CellRange> reach_;
};

}  // namespace sward::detail
