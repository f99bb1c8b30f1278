#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "sward/geometry.hpp"

// Which cells are wanted, as pure functions. Distances are kept squared.
namespace sward::detail {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

struct Box {
    Rect rect;
    Range heights;
};

/// A view as the distance tests need it.
struct Eye {
    Vec3d position;
    double scale = 1;
    double weight = 1;  // 1 / scale^2
};

/// A cell becomes wanted within `guard` and stays wanted within `discard`.
struct Band {
    double guard = 0;
    double discard = 0;
};

inline double distance_squared(const Vec3d& point, const Box& box) {
    const double x = point.x - std::min(std::max(point.x, box.rect.min.x), box.rect.max.x);
    const double y = point.y - std::min(std::max(point.y, box.heights.min), box.heights.max);
    const double z = point.z - std::min(std::max(point.z, box.rect.min.z), box.rect.max.z);
    return x * x + y * y + z * z;
}

/// To the nearest view; unlimited when there is none.
inline double distance_squared(std::span<const Eye> eyes, const Box& box) {
    double nearest = unlimited;
    for (const Eye& eye : eyes) nearest = std::min(nearest, distance_squared(eye.position, box) * eye.weight);
    return nearest;
}

/// The most by which a view's move can change any distance. Not squared.
inline double step_between(const Eye& a, const Eye& b) {
    if (a.scale != b.scale) return unlimited;
    return std::sqrt(distance_squared(a.position, {{{b.position.x, b.position.z}, {b.position.x, b.position.z}},
                                                   {b.position.y, b.position.y}}) *
                     a.weight);
}

/// One bit for each of up to 64 cells.
inline std::uint64_t wanted(std::span<const double> distances, std::uint64_t before, const Band& band) {
    std::uint64_t in_guard = 0;
    std::uint64_t in_discard = 0;
    for (std::size_t i = 0; i < distances.size(); ++i) {
        in_guard |= std::uint64_t{distances[i] <= band.guard} << i;
        in_discard |= std::uint64_t{distances[i] <= band.discard} << i;
    }
    return in_guard | (before & in_discard);
}

/// By how much distances can change before `wanted` does. Not squared.
inline double leeway(std::span<const double> distances, std::uint64_t wanted, const Band& band) {
    if (band.guard == unlimited) return unlimited;
    double nearest_unwanted = unlimited;
    double farthest_wanted = 0;
    for (std::size_t i = 0; i < distances.size(); ++i) {
        const bool is_wanted = (wanted >> i & 1) != 0;
        nearest_unwanted = std::min(nearest_unwanted, is_wanted ? unlimited : distances[i]);
        farthest_wanted = std::max(farthest_wanted, is_wanted ? distances[i] : 0);
    }
    return std::min(std::sqrt(nearest_unwanted) - std::sqrt(band.guard),
                    std::sqrt(band.discard) - std::sqrt(farthest_wanted));
}

}  // namespace sward::detail
