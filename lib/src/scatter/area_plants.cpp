#include "scatter/area_plants.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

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

void AreaPlants::add(const Placement& placement, const Surface& surface, Cell cell, ScatterOptions options) {
    options.region = area_.bounds();
    options.tally = nullptr;
    CellScatter cell_scatter(placement, surface, cell, options, std::pmr::get_default_resource());
    const std::span<const Instance> instances = cell_scatter.grow(&area_);
    if (instances.empty()) return;

    // The walk meets the slots of any one row in order, so a counting sort by row puts all of them in order.
    const auto row_of = [&](const Instance& instance) {
        return (instance.position >> 16) * placement.slots_per_side >> 16;
    };
    std::vector<std::uint32_t> next(placement.slots_per_side);
    for (const Instance& instance : instances) ++next[row_of(instance)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    Part& part = parts_.emplace_back(Part{cell_scatter.ground().frame(), std::vector<Instance>(instances.size())});
    for (const Instance& instance : instances) part.instances[next[row_of(instance)]++] = instance;
}

std::vector<Plant> AreaPlants::plants() const {
    std::vector<const Part*> order;
    order.reserve(parts_.size());
    std::size_t count = 0;
    for (const Part& part : parts_) {
        order.push_back(&part);
        count += part.instances.size();
    }
    const auto place_of = [](const Part* part) { return std::tie(part->frame.variety, part->frame.cell); };
    std::ranges::stable_sort(order, {}, place_of);

    std::vector<Plant> plants;
    plants.reserve(count);
    std::ptrdiff_t cell_start = 0;
    for (std::size_t index = 0; index < order.size(); ++index) {
        const std::ptrdiff_t part_start = std::ssize(plants);
        for (const Instance& instance : order[index]->instances)
            plants.push_back(decode(order[index]->frame, instance));
        if (index == 0 || place_of(order[index]) != place_of(order[index - 1])) {
            cell_start = part_start;
            continue;
        }
        // Chunks share this cell. Where their edges overlap by a hair, both may have grown one plant.
        std::ranges::inplace_merge(plants.begin() + cell_start, plants.begin() + part_start, plants.end(), {},
                                   &Plant::id);
        plants.erase(std::ranges::unique(plants.begin() + cell_start, plants.end(), {}, &Plant::id).begin(),
                     plants.end());
    }
    return plants;
}

}  // namespace sward::detail
