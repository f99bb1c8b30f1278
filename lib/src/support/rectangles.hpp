#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "sward/geometry.hpp"

namespace sward::detail {

constexpr Rect grown(const Rect& rect, double by) {
    return {{rect.min.x - by, rect.min.z - by}, {rect.max.x + by, rect.max.z + by}};
}

constexpr Rect enclosing(const Rect& a, const Rect& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.z, b.max.z)}};
}

constexpr Box3f enclosing(const Box3f& a, const Box3f& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

constexpr Rect common(const Rect& a, const Rect& b) {
    return {{std::max(a.min.x, b.min.x), std::max(a.min.z, b.min.z)},
            {std::min(a.max.x, b.max.x), std::min(a.max.z, b.max.z)}};
}

constexpr CellRange common(const CellRange& a, const CellRange& b) {
    return {{std::max(a.min.x, b.min.x), std::max(a.min.z, b.min.z)},
            {std::min(a.max.x, b.max.x), std::min(a.max.z, b.max.z)}};
}

constexpr bool is_empty(const CellRange& range) { return range.min.x >= range.max.x || range.min.z >= range.max.z; }

template <class Visit>
void for_each_cell(const CellRange& range, Visit&& visit) {
    for (std::int32_t z = range.min.z; z < range.max.z; ++z) {
        for (std::int32_t x = range.min.x; x < range.max.x; ++x) visit(Cell{x, z});
    }
}

/// A cell's place in a range, row by row.
constexpr std::size_t index_in(const CellRange& range, Cell cell) {
    const std::int32_t index = (cell.z - range.min.z) * (range.max.x - range.min.x) + (cell.x - range.min.x);
    return static_cast<std::size_t>(index);
}

constexpr Cell cell_in(const CellRange& range, std::size_t index) {
    const std::int32_t width = range.max.x - range.min.x;
    const auto place = static_cast<std::int32_t>(index);
    return {range.min.x + place % width, range.min.z + place / width};
}

}  // namespace sward::detail
