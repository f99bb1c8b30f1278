#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "ground/lattice.hpp"
#include "sward/heightfield.hpp"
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
};

/// The values at the corners of a quad: [0] at (i, j), [1] at (i+1, j), [2] at (i, j+1), [3] at (i+1, j+1).
using Corners = std::array<std::int32_t, 4>;

/// The ground at a point: its height, and its rise across one quad along x and along z, all in height steps.
struct Facet {
    std::int32_t height = 0;
    std::int32_t dx = 0;
    std::int32_t dz = 0;
};

/// (a p + b q) / 32768 rounded down, for p and q of 16 signed bits.
inline std::int32_t scaled_dot(std::int32_t a, std::int32_t p, std::int32_t b, std::int32_t q) {
    return (a >> 15) * p + (b >> 15) * q + (((a & 32767) * p + (b & 32767) * q) >> 15);
}

/// How quad (i, j) is drawn: by one of the two diagonals, or bilinearly.
inline Triangulation split_of(Triangulation pattern, std::int32_t i, std::int32_t j) {
    if (pattern != Triangulation::alternating && pattern != Triangulation::alternating_anti) return pattern;
    const bool even = ((i + j) & 1) == 0;
    return even == (pattern == Triangulation::alternating) ? Triangulation::main_diagonal
                                                           : Triangulation::anti_diagonal;
}

/// `u` and `v` are positions among the posts. Heights are taken from the quad's centre, which both triangles share.
inline Facet facet_at(const Corners& h, Triangulation split, std::int32_t u, std::int32_t v) {
    const std::int32_t p = (u & 0xffff) - 32768;
    const std::int32_t q = (v & 0xffff) - 32768;
    const std::int32_t near = h[1] - h[0];
    const std::int32_t far = h[3] - h[2];
    const std::int32_t left = h[2] - h[0];
    const std::int32_t right = h[3] - h[1];
    Facet facet;
    std::int32_t twice = 0;
    if (split == Triangulation::bilinear) {
        facet.dx = (near + far + scaled_dot(far - near, q, 0, 0)) >> 1;
        facet.dz = (left + right + scaled_dot(right - left, p, 0, 0)) >> 1;
        twice = ((h[0] + h[1] + h[2] + h[3]) >> 1) + scaled_dot(facet.dx, p, (left + right) >> 1, q);
    } else {
        const bool main = split == Triangulation::main_diagonal;
        const bool on_right = (main ? p - q : p + q) >= 0;
        facet.dx = on_right == main ? near : far;
        facet.dz = on_right ? right : left;
        twice = (main ? h[0] + h[3] : h[1] + h[2]) + scaled_dot(facet.dx, p, facet.dz, q);
    }
    // The second term restores the half unit that `u` and `v` were rounded down by. It is 0 except on cliffs.
    facet.height = ((twice + 1) >> 1) + ((facet.dx + facet.dz + 65536) >> 17);
    return facet;
}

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

inline constexpr std::int32_t full_weight = 255 * 256;
/// Added to a position among texels, so that its seven-bit fraction is rounded to the nearest.
inline constexpr std::int32_t texel_rounding = 256;

/// A layer's weight, 0 to `full_weight`, from four texels.
inline std::int32_t weight_between(const Corners& w, std::int32_t u, std::int32_t v) {
    const std::int32_t s = (u >> 9) & 127;
    const std::int32_t t = (v >> 9) & 127;
    return ((w[0] * (128 - s) + w[1] * s) * (128 - t) + (w[2] * (128 - s) + w[3] * s) * t) >> 6;
}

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

/// Packs a plant whose height is relative to the datum.
inline Instance pack(std::uint32_t position, const Facet& facet, std::uint32_t traits, std::int32_t weight) {
    const auto steepest = static_cast<std::uint32_t>(std::abs(facet.dx) | std::abs(facet.dz));
    const auto exponent = static_cast<std::uint32_t>(std::bit_width(steepest >> 15));
    return {position, static_cast<std::uint32_t>(facet.height) << 4 | exponent,
            (static_cast<std::uint32_t>(facet.dx >> exponent) & 0xffff) |
                static_cast<std::uint32_t>(facet.dz >> exponent) << 16,
            traits | static_cast<std::uint32_t>(weight >> 8)};
}

/// A height within the limits, to the nearest step. The offset makes truncation round down.
inline std::int32_t to_steps(double metres) {
    constexpr std::int32_t offset = 1 << 28;
    return static_cast<std::int32_t>(metres * steps_per_metre + (offset + 0.5)) - offset;
}

/// The world coordinate of a step.
inline double coordinate_of(double cell_min, double cell_size, std::int32_t step) {
    return cell_min + (step + 0.5) * (cell_size / steps_per_cell);
}

/// The steps of a cell whose roots lie in a region; all of them without one.
Window steps_in(const Grid& grid, Cell cell, const std::optional<Rect>& region);

}  // namespace sward::detail
