#pragma once

#include <optional>
#include <vector>

#include "sward/placement.hpp"
#include "sward/surface.hpp"

namespace sward::detail {

/// The cells in which two revisions of a chunk can grow different grass.
struct SurfaceDiff {
    struct LayerCells {
        LayerId layer{};
        std::vector<Cell> cells;  // sorted
    };

    bool everything = false;
    CellRange named;                 // without an exact diff: the cells that the host's rectangle touches
    std::vector<Cell> ground;        // sorted: heights or holes differ
    std::vector<LayerCells> layers;  // only those that differ

    bool empty() const;
    bool dirties(const Placement& placement, Cell cell) const;
};

/// Exact for two heightfields of one layout, and then `changed` (closed: posts on its edge count) only narrows the
/// search. For other surfaces it is all of `changed`, or everything.
SurfaceDiff diff(const Grid& grid, const Surface& before, const Surface& after, const std::optional<Rect>& changed);

}  // namespace sward::detail
