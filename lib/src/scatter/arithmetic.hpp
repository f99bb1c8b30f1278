#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "ground/interpolation.hpp"
#include "ground/lattice.hpp"
#include "sward/placement.hpp"

// The integer arithmetic of placement, one candidate at a time. The SIMD kernel and the compute shader follow it
// operation for operation; docs/placement.md says the same in words. No product here passes 32 bits.
namespace sward::detail {

/// Where in its slot a candidate may stand, in steps.
struct SlotGrid {
    std::uint32_t side = 1;
    std::uint32_t margin = 0;
    std::uint32_t span = 0;

    static SlotGrid of(const Placement& placement);

    std::int32_t edge(std::uint32_t index) const {
        return static_cast<std::int32_t>((index * steps_per_cell + side - 1) / side);
    }
    std::int32_t step_of(std::uint32_t index, std::uint32_t draw16) const {
        return edge(index) + static_cast<std::int32_t>(margin + (draw16 * span >> 16));
    }
    /// The slots that some steps fall in.
    Interval slots_under(Interval steps) const {
        if (steps.empty()) return {};
        const auto count = static_cast<std::int32_t>(side);
        return {steps.begin * count >> 16, ((steps.end - 1) * count >> 16) + 1};
    }
    Window slots_under(const Window& steps) const { return {slots_under(steps.x), slots_under(steps.z)}; }
    /// The steps that some slots cover.
    Interval steps_of(Interval slots) const {
        return {edge(static_cast<std::uint32_t>(slots.begin)), edge(static_cast<std::uint32_t>(slots.end))};
    }
    Window steps_of(const Window& slots) const { return {steps_of(slots.x), steps_of(slots.z)}; }
};

/// Scales a rise so that the limit's own is 2^14.
struct SlopeScale {
    std::uint32_t cap = 0;
    std::uint32_t shift = 0;
    std::uint32_t factor = 0;

    std::uint32_t squared(std::int32_t rise) const {
        const std::uint32_t scaled = (std::min(static_cast<std::uint32_t>(rise), cap) >> shift) * factor >> 16;
        return scaled * scaled;
    }
};

/// Rounded heights can be off by a step, so each rise is given the benefit of one: the limit itself always passes.
struct SlopeLimits {
    static constexpr std::uint32_t limit = 1U << 28;

    SlopeScale max_x, max_z;
    SlopeScale min_x, min_z;
    std::uint32_t least = 0;  // 0 without a lower limit

    static SlopeLimits of(Range degrees, Vec2d spacing);

    bool allow(std::int32_t dx, std::int32_t dz) const {
        const std::int32_t x = std::abs(dx);
        const std::int32_t z = std::abs(dz);
        return max_x.squared(std::max(x - 1, 0)) + max_z.squared(std::max(z - 1, 0)) <= limit &&
               min_x.squared(x + 1) + min_z.squared(z + 1) >= least;
    }
};

/// The weight window, the density scale and the level's share of the slot grid.
struct DensityCurve {
    std::int32_t low = 0;
    std::int32_t width = 1;
    std::int32_t gain = 0;
    std::uint32_t keep = 0;  // the share that grows at full weight is keep / 2^(shift + 8)
    std::uint32_t shift = 7;

    static DensityCurve of(const Placement& placement, double density_scale);

    /// A candidate grows when its draw is below this. The cubic is exact, so it never falls as the weight rises.
    std::uint32_t threshold(std::int32_t weight) const {
        const auto t = static_cast<std::uint32_t>(std::clamp(weight - low, 0, width) * gain >> 16);
        return (t * t * (3072 - 2 * t) >> 14) * keep >> shift;
    }
};

/// A draw of 24 bits is always below this.
inline constexpr std::uint32_t any_draw = 1U << 24;

/// 0 to 1. NaN is no limit.
inline float rank_limit_of(const ScatterOptions& options) {
    return options.rank_limit < 1 ? std::max(0.0F, options.rank_limit) : 1;
}

/// A plant's rank is below the options' limit exactly when its draw is below this.
inline std::uint32_t rank_threshold(const ScatterOptions& options) {
    return static_cast<std::uint32_t>(std::ceil(rank_limit_of(options) * 0x1p24F));
}

/// The rank's draw, from a slot's `hash`.
inline std::uint32_t rank_draw(const CellKey& key, std::uint32_t slot_hash) {
    return draw(traits_seed(jitter_hash(key, slot_hash)), Stream::rank);
}

/// Packs a plant whose height is relative to the datum.
inline Instance pack(std::uint32_t position, const Facet& facet, std::uint32_t traits, std::int32_t weight) {
    const auto steepest = static_cast<std::uint32_t>(std::abs(facet.dx) | std::abs(facet.dz));
    const auto exponent = static_cast<std::uint32_t>(std::bit_width(steepest >> 15));
    return {position, static_cast<std::uint32_t>(facet.height) << 4 | exponent,
            (static_cast<std::uint32_t>(facet.dx >> exponent) & 0xffff) |
                static_cast<std::uint32_t>(facet.dz >> exponent) << 16,
            traits | static_cast<std::uint32_t>(weight >> 8)};
}

/// The world coordinate of a step.
inline double coordinate_of(double cell_min, double cell_size, std::int32_t step) {
    return cell_min + (step + 0.5) * (cell_size / steps_per_cell);
}

/// The step that holds a world coordinate, or the nearest one.
inline std::int32_t step_at(double cell_min, double cell_size, double coordinate) {
    return static_cast<std::int32_t>(
        std::clamp((coordinate - cell_min) / cell_size * steps_per_cell, 0.0, steps_per_cell - 1.0));
}

/// The steps of a cell whose roots lie in a region; all of them without one.
Window steps_in(const Grid& grid, Cell cell, const std::optional<Rect>& region);

}  // namespace sward::detail
