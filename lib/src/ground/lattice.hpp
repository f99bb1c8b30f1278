#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "sward/geometry.hpp"
#include "sward/instance.hpp"

namespace sward::detail {

/// The integers from `begin` up to, and without, `end`.
struct Interval {
    std::int32_t begin = 0;
    std::int32_t end = 0;

    bool empty() const { return begin >= end; }
    std::int32_t size() const { return end - begin; }
    bool contains(std::int32_t i) const { return i >= begin && i < end; }
    Interval operator&(Interval other) const {
        return {begin > other.begin ? begin : other.begin, end < other.end ? end : other.end};
    }
};

/// One interval along x and one along z.
struct Window {
    Interval x;
    Interval z;

    bool empty() const { return x.empty() || z.empty(); }
    std::uint32_t area() const { return empty() ? 0 : static_cast<std::uint32_t>(x.size() * z.size()); }
    Window operator&(const Window& other) const { return {x & other.x, z & other.z}; }
};

inline constexpr Interval all_steps{0, steps_per_cell};

/// The first step of a cell at which a rising condition holds; one past the last if it never does.
template <class Condition>
std::int32_t first_step_where(Condition holds) {
    Interval open = all_steps;
    if (holds(open.begin)) return open.begin;
    if (!holds(open.end - 1)) return open.end;
    while (!open.empty()) {
        const std::int32_t middle = (open.begin + open.end) / 2;
        open = holds(middle) ? Interval{open.begin, middle} : Interval{middle + 1, open.end};
    }
    return open.begin;
}

/// Takes a step of a cell to a position among samples, in 16.16 fixed point, with two 16-bit products: one
/// instruction on most CPUs. `trim` carries the next eight bits of `slope`.
struct Axis {
    std::int32_t base = 0;
    std::int32_t slope = 0;
    std::int32_t trim = 0;
    std::int32_t bias = 0;
    std::int32_t shift = 0;

    std::int32_t at(std::int32_t step) const {
        return base + (((step - 32768) * slope + (step >> 8) * trim + bias) >> shift);
    }
    std::int32_t index_at(std::int32_t step) const { return at(step) >> 16; }
};

/// An axis whose position 0 is sample `anchor` of a chunk's array. The anchor may lie outside the array.
struct CellAxis {
    Axis axis;
    std::int32_t anchor = 0;

    std::int32_t index_at(std::int32_t step) const { return anchor + axis.index_at(step); }
    /// The steps that fall between the first and the last of `samples` samples.
    Interval steps_inside(std::uint32_t samples) const;
    /// The quads, or intervals between texels, that some steps fall in.
    Interval quads_under(Interval steps) const { return {index_at(steps.begin), index_at(steps.end - 1) + 1}; }
    /// The same axis, counting from another sample.
    Axis counted_from(std::int32_t sample) const;
};

/// Metres: well above the rounding of an origin 1,000 km out, and below half a step of the smallest cell.
inline constexpr double lattice_grain = 0x1p-18;

/// Whether a chunk answers for a point. Neighbours' shared edge is rounded once for each, which can leave a gap between
/// their rectangles. So an edge that may have been rounded reaches a grain further; an exact one stays half-open.
bool covers(const Rect& bounds, Vec2d point);

/// A row of evenly spaced samples, as a part of the endless row through the world's origin. Chunks of one terrain get
/// the same `phase` and `spacing` to the bit, though their origins were rounded differently: this is why cutting
/// terrain into chunks can't change the grass.
struct Lattice {
    double phase = 0;
    double spacing = 1;
    std::int32_t first = 0;  // sample i is at phase + (first + i) * spacing
    std::uint32_t samples = 0;

    static Lattice of(double origin, double spacing, std::uint32_t samples);

    /// In samples from the first.
    double position_of(double coordinate) const { return (coordinate - phase) / spacing - first; }
    struct Position {
        std::int32_t index = 0;
        double fraction = 0;
    };
    /// Between two samples, or at the nearer end.
    Position locate(double coordinate) const {
        const double last = samples - 1;
        const double position = std::clamp(position_of(coordinate), 0.0, last);
        const double index = std::min(std::floor(position), std::max(last - 1, 0.0));
        return {static_cast<std::int32_t>(index), position - index};
    }
    CellAxis across(double cell_min, double cell_size) const;
    bool operator==(const Lattice&) const = default;
};

}  // namespace sward::detail
