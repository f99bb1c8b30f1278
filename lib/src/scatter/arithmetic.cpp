#include "scatter/arithmetic.hpp"

#include <cmath>

#include "support/trigonometry.hpp"

namespace sward::detail {
namespace {

double tangent(double degrees) {
    const SinCos angle = sin_cos(degrees);
    return angle.cos > 0 ? angle.sin / angle.cos : HUGE_VAL;
}

SlopeScale slope_scale(double tangent, double spacing) {
    // No rise reaches 2^28 steps, and below one step the limit makes no difference.
    const double rise = std::clamp(tangent * spacing * steps_per_metre, 0.75, 0x1p50);
    const auto cap = static_cast<std::uint32_t>(std::min(rise * 1.25, 0x1p29)) + 1;
    const auto shift = static_cast<std::uint32_t>(std::bit_width(cap >> 15));
    return {cap, shift, static_cast<std::uint32_t>(0x1p30 * (1U << shift) / rise)};
}

}  // namespace

SlotGrid SlotGrid::of(const Placement& placement) {
    const std::uint32_t width = steps_per_cell / placement.slots_per_side;
    const auto span =
        std::min(static_cast<std::uint32_t>(std::floor(placement.jitter * width + 0.5)), steps_per_cell - 1);
    return {placement.slots_per_side, (width - span) / 2, span};
}

SlopeLimits SlopeLimits::of(Range degrees, Vec2d spacing) {
    SlopeLimits limits;
    if (degrees.max < 90) {
        const double most = tangent(degrees.max);
        limits.max_x = slope_scale(most, spacing.x);
        limits.max_z = slope_scale(most, spacing.z);
    }
    if (degrees.min > 0) {
        const double least = tangent(degrees.min);
        limits.min_x = slope_scale(least, spacing.x);
        limits.min_z = slope_scale(least, spacing.z);
        limits.least = limit - (1U << 18);  // less what the scaling can round away
    }
    return limits;
}

DensityCurve DensityCurve::of(const Placement& placement, double density_scale) {
    const std::int32_t high = std::max(to_weight(placement.weight.max), 1);
    DensityCurve curve;
    curve.low = std::min(to_weight(placement.weight.min), high - 1);
    curve.width = high - curve.low;
    curve.gain = ((1 << 26) + curve.width - 1) / curve.width;

    const double scale = placement.density_scaling ? (density_scale > 0 ? std::min(density_scale, 1.0) : 0) : 1;
    double keep = placement.fill * scale * 32768;
    for (; keep < 16384 && curve.shift < 31; ++curve.shift) keep *= 2;
    curve.keep = static_cast<std::uint32_t>(keep);
    return curve;
}

Window steps_in(const Grid& grid, Cell cell, const std::optional<Rect>& region) {
    if (!region) return {all_steps, all_steps};
    const Vec2d corner = cell_rect(grid, cell).min;
    const auto first_from = [&](double cell_min, double edge) {
        return first_step_where(
            [&](std::int32_t step) { return coordinate_of(cell_min, grid.cell_size, step) >= edge; });
    };
    return {{first_from(corner.x, region->min.x), first_from(corner.x, region->max.x)},
            {first_from(corner.z, region->min.z), first_from(corner.z, region->max.z)}};
}

}  // namespace sward::detail
