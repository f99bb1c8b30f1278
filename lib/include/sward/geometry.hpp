#pragma once

#include <compare>
#include <cstdint>

// Metres, right-handed, Y up. A double holds a world position; a float only ever holds a relative one.
namespace sward {

/// A point of the ground plan.
struct Vec2d {
    double x = 0;
    double z = 0;
    bool operator==(const Vec2d&) const = default;
};

struct Vec3d {
    double x = 0;
    double y = 0;
    double z = 0;
    bool operator==(const Vec3d&) const = default;
};

struct Vec3f {
    float x = 0;
    float y = 0;
    float z = 0;
    bool operator==(const Vec3f&) const = default;
};

/// A closed interval; empty when `min` is above `max`.
struct Range {
    double min = 0;
    double max = 0;
    bool operator==(const Range&) const = default;
};

/// A half-open rectangle of the ground plan: it holds `min` and not `max`.
struct Rect {
    Vec2d min;
    Vec2d max;

    constexpr bool contains(Vec2d p) const { return p.x >= min.x && p.x < max.x && p.z >= min.z && p.z < max.z; }
    constexpr bool overlaps(const Rect& other) const {
        return min.x < other.max.x && other.min.x < max.x && min.z < other.max.z && other.min.z < max.z;
    }
    bool operator==(const Rect&) const = default;
};

/// A box relative to a datum.
struct Box3f {
    Vec3f min;
    Vec3f max;
    bool operator==(const Box3f&) const = default;
};

/// Three rows of an affine matrix: x' = rows[0][0] x + rows[0][1] y + rows[0][2] z + rows[0][3].
struct Transform {
    float rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
};

/// The directions within half of `angle` of an axis. By default it holds them all.
struct Cone {
    Vec3d axis{0, 0, -1};  ///< of any length but 0
    double angle = 360;    ///< degrees from one side to the other, above 0 and at most 360
    bool operator==(const Cone&) const = default;
};

/// A square of the global grid. Cell (0, 0) has its least corner at the grid's origin.
struct Cell {
    std::int32_t x = 0;
    std::int32_t z = 0;
    auto operator<=>(const Cell&) const = default;
};

/// The cells from `min` up to, and without, `max`.
struct CellRange {
    Cell min;
    Cell max;

    constexpr bool contains(Cell c) const { return c.x >= min.x && c.x < max.x && c.z >= min.z && c.z < max.z; }
    bool operator==(const CellRange&) const = default;
};

/// The range inside which nothing overflows. Input beyond it is refused by name.
namespace limits {
inline constexpr double max_coordinate = 1'000'000;  ///< |x| and |z|, metres
inline constexpr double max_height = 32'000;         ///< |y|, metres
inline constexpr Range spacing{0.01, 1000};          ///< between posts, metres
inline constexpr Range cell_size{1, 64};             ///< metres
inline constexpr double max_density = 1000;          ///< instances per square metre
inline constexpr std::uint32_t max_varieties = 256;
}  // namespace limits

}  // namespace sward
