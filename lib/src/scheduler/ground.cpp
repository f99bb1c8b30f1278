#include "scheduler/ground.hpp"

#include <algorithm>
#include <iterator>

#include "scheduler/support.hpp"

namespace sward::detail {
namespace {

// A root on a shape's very edge may belong to the next cell.
constexpr double edge_margin = 0.001;

Keepouts in_only_one(Keepouts a, Keepouts b) {
    std::sort(a.begin(), a.end());
    std::sort(b.begin(), b.end());
    Keepouts result;
    std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(result));
    return result;
}

}  // namespace

bool Keepout::applies_to(const std::string& type) const {
    return types.empty() || std::find(types.begin(), types.end(), type) != types.end();
}

std::vector<Area> Ground::areas(const std::string& type, const Rect& rect) const {
    std::vector<Area> result;
    for (const auto& keepout : keepouts) {
        if (keepout->applies_to(type) && keepout->area.touches(rect)) result.push_back(keepout->area);
    }
    return result;
}

Dirt::Dirt(const Grid& grid, const Ground& before, const Ground& after, const std::optional<Rect>& changed)
    : grid_(grid), chunk_(after.surface->bounds()), keepouts_(in_only_one(before.keepouts, after.keepouts)) {
    if (before.surface != after.surface) surface_ = diff(grid, *before.surface, *after.surface, changed);

    const auto include_each = [this](const std::vector<Cell>& cells) {
        for (const Cell cell : cells) include({cell, {cell.x + 1, cell.z + 1}});
    };
    if (surface_.everything) include(cells_in(grid, chunk_));
    include(surface_.named);
    include_each(surface_.ground);
    for (const auto& layer : surface_.layers) include_each(layer.cells);
    for (const auto& keepout : keepouts_) {
        const Rect reach = grown(keepout->area.bounds(), edge_margin);
        if (reach.overlaps(chunk_)) include(cells_in(grid, common(reach, chunk_)));
    }
}

void Dirt::include(const CellRange& cells) {
    if (is_empty(cells)) return;
    if (is_empty(bounds_)) bounds_ = cells;
    bounds_.min = {std::min(bounds_.min.x, cells.min.x), std::min(bounds_.min.z, cells.min.z)};
    bounds_.max = {std::max(bounds_.max.x, cells.max.x), std::max(bounds_.max.z, cells.max.z)};
}

bool Dirt::under_keepout(Cell cell, const std::string* type) const {
    return std::any_of(keepouts_.begin(), keepouts_.end(), [&](const auto& keepout) {
        return (!type || keepout->applies_to(*type)) && keepout->area.touches(common(cell_rect(grid_, cell), chunk_));
    });
}

bool Dirt::dirties(const Recipe& recipe, Cell cell) const {
    return bounds_.contains(cell) && (surface_.dirties(recipe.placement, cell) || under_keepout(cell, &recipe.type));
}

bool Dirt::touches(Cell cell) const {
    if (!bounds_.contains(cell)) return false;
    const auto holds = [cell](const std::vector<Cell>& cells) {
        return std::binary_search(cells.begin(), cells.end(), cell);
    };
    return surface_.everything || surface_.named.contains(cell) || holds(surface_.ground) ||
           std::any_of(surface_.layers.begin(), surface_.layers.end(),
                       [&](const auto& layer) { return holds(layer.cells); }) ||
           under_keepout(cell, nullptr);
}

}  // namespace sward::detail
