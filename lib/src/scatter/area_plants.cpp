#include "scatter/area_plants.hpp"

#include <algorithm>

#include "ground/outline.hpp"
#include "scatter/cell_scatter.hpp"
#include "support/rectangles.hpp"

namespace sward::detail {

std::vector<Cell> cells_under(const Area& area, const Grid& grid, const Rect& chunk) {
    const CellRange range = common(cells_in(grid, area.bounds()), cells_in(grid, chunk));
    std::vector<Cell> cells;
    if (is_empty(range)) return cells;
    Scanner scanner;
    scanner.start(area, {cell_rect(grid, range.min).min, cell_rect(grid, range.max).min});
    for (std::int32_t z = range.min.z; z < range.max.z; ++z) {
        const Rect row = cell_rect(grid, {range.min.x, z});
        std::int32_t x = range.min.x;
        for (const Scanner::Stretch& stretch : scanner.stretches({row.min.z, row.max.z})) {
            x = std::max(x, cell_at(grid, {stretch.x.min, row.min.z}).x);
            const std::int32_t end = std::min(cell_at(grid, {stretch.x.max, row.min.z}).x + 1, range.max.x);
            for (; x < end; ++x) cells.push_back({x, z});
        }
    }
    return cells;
}

void append_plants_in(const Area& area, const Placement& placement, const Surface& surface, Cell cell,
                      ScatterOptions options, std::vector<Plant>& plants) {
    options.region = area.bounds();
    options.tally = nullptr;
    CellScatter cell_scatter(placement, surface, cell, options, std::pmr::get_default_resource());
    for (const Instance& instance : cell_scatter.grow(&area)) {
        plants.push_back(decode(cell_scatter.ground().frame(), instance));
    }
}

}  // namespace sward::detail
