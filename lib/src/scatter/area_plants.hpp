// The pure part of a query for the plants in a shape. It costs what the shape covers, not what its bounds do.
#pragma once

#include <utility>
#include <vector>

#include "sward/placement.hpp"

namespace sward::detail {

/// The cells of a chunk's rectangle that an area reaches, row by row.
std::vector<Cell> cells_under(const Area& area, const Grid& grid, const Rect& chunk);

/// Gathers the plants that are rooted in an area, from cells that come in any order.
class AreaPlants {
public:
    explicit AreaPlants(Area area) : area_(std::move(area)) {}

    /// One variety in one cell of one chunk. The options' region and tally are not used.
    void add(const Placement& placement, const Surface& surface, Cell cell, ScatterOptions options);
    /// In the order of their ids, and each once, so that the answer doesn't depend on how the ground is cut into
    /// chunks.
    std::vector<Plant> plants() const;

private:
    struct Part {
        PatchFrame frame;
        std::vector<Instance> instances;  // in the order of their slots
    };

    Area area_;
    std::vector<Part> parts_;
};

}  // namespace sward::detail
