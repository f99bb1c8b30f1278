#pragma once

#include <algorithm>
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
    bool operator==(const Eye&) const = default;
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

}  // namespace sward::detail
