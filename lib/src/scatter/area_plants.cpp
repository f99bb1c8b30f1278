#include "scatter/area_plants.hpp"

#include <algorithm>
#include <numeric>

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
    const std::span<const Instance> instances = cell_scatter.grow(&area);
    if (instances.empty()) return;

    // The walk meets the slots of any one row in order, so a counting sort by row puts all of them in order.
    const auto row_of = [&](const Instance& instance) {
        return (instance.position >> 16) * placement.slots_per_side >> 16;
    };
    std::vector<std::uint32_t> next(placement.slots_per_side);
    for (const Instance& instance : instances) ++next[row_of(instance)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    const std::size_t first = plants.size();
    plants.resize(first + instances.size());
    for (const Instance& instance : instances) {
        plants[first + next[row_of(instance)]++] = decode(cell_scatter.ground().frame(), instance);
    }
}

}  // namespace sward::detail
