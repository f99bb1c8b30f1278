// The pure part of a query for the plants in a shape. It costs what the shape covers, not what its bounds do.
#pragma once

#include <vector>

#include "sward/placement.hpp"

namespace sward::detail {

/// The cells of a chunk's rectangle that an area reaches, row by row.
std::vector<Cell> cells_under(const Area& area, const Grid& grid, const Rect& chunk);

/// Appends the plants of one variety in one cell that are rooted in an area, in the order of their ids. The options'
/// region and tally are not used.
void append_plants_in(const Area& area, const Placement& placement, const Surface& surface, Cell cell,
                      ScatterOptions options, std::vector<Plant>& plants);

}  // namespace sward::detail
