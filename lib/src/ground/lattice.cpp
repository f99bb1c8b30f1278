#include "ground/lattice.hpp"

#include <algorithm>
#include <cmath>

namespace sward::detail {

Interval CellAxis::steps_inside(std::uint32_t samples) const {
    const auto last = static_cast<std::int32_t>(samples) - 1;
    return {first_step_where([&](std::int32_t step) { return index_at(step) >= 0; }),
            first_step_where([&](std::int32_t step) { return index_at(step) >= last; })};
}

Axis CellAxis::counted_from(std::int32_t sample) const {
    Axis moved = axis;
    moved.base -= (sample - anchor) * 65536;
    return moved;
}

bool covers(const Rect& bounds, Vec2d point) {
    if (bounds.contains(point)) return true;
    const auto slack = [](double edge) {
        return edge / lattice_grain == std::floor(edge / lattice_grain) ? 0 : lattice_grain;
    };
    const auto [min, max] = bounds;
    return Rect{{min.x - slack(min.x), min.z - slack(min.z)}, {max.x + slack(max.x), max.z + slack(max.z)}}.contains(
        point);
}

Lattice Lattice::of(double origin, double spacing, std::uint32_t samples) {
    // The threshold is far from any simple fraction, so that no usual origin sits on it.
    const double first = std::floor(origin / spacing + 0.381966011250105);
    const double phase = std::floor((origin - first * spacing) / lattice_grain + 0.5) * lattice_grain;
    return {phase, spacing, static_cast<std::int32_t>(first), samples};
}

CellAxis Lattice::across(double cell_min, double cell_size) const {
    const double per_cell = cell_size / spacing;
    const double middle = (cell_min + cell_size * (32768.5 / steps_per_cell) - phase) / spacing;
    // A cell far beyond the range gets an anchor that no chunk is near.
    const double anchor = std::floor(middle - per_cell / 2) - 1;
    const double from_anchor = std::abs(anchor) < 0x1p29 ? (middle - anchor) * 65536 : 0;

    Axis axis;
    axis.shift = std::min(14 - std::ilogb(per_cell), 28);
    const auto unit = static_cast<double>(1 << axis.shift);
    axis.slope = static_cast<std::int32_t>(per_cell * unit);
    axis.trim = static_cast<std::int32_t>(std::floor((per_cell * unit - axis.slope) * 256 + 0.5));
    axis.base = static_cast<std::int32_t>(from_anchor);
    axis.bias = static_cast<std::int32_t>((from_anchor - axis.base) * unit) - 255 * axis.trim / 2;
    return {axis, static_cast<std::int32_t>(std::clamp(anchor, -0x1p29, 0x1p29)) - first};
}

}  // namespace sward::detail
