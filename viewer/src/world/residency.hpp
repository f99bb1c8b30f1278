// Which chunks the viewer keeps resident.
#pragma once

#include <span>
#include <vector>

#include <sward/geometry.hpp>
#include <sward/io/terrain.hpp>
#include <sward/settings.hpp>

namespace sward::viewer {

/// Within which chunks are loaded and kept: metres from a view, on the ground plan.
struct ChunkDistances {
    double load = 0;      ///< a little beyond the widest guard band, so that ground arrives before its grass is wanted
    double keep = 0;      ///< a little beyond the widest discard band
    bool capped = false;  ///< the cull distances ask for more ground than the viewer will hold
    bool operator==(const ChunkDistances&) const = default;
};

/// A view that reaches further, but only where it points.
struct Scope {
    Vec3d position;
    Cone cone;
    double zoom = 1;  ///< multiplies the cull distances

    /// Whether ground on the plan is within `distance` and may be in the cone, widened by `band` and a little more.
    bool reaches(const Rect& rect, double distance, double band) const;
    /// Whether the same ground will do for both.
    bool is_close_to(const Scope& other) const;
};

/// The views may move this far before the wanted chunks have to be listed again.
inline constexpr double residency_slack = 8;

/// Times both cull scales; 0 when nothing grows. Varieties with no limit don't count.
double longest_cull(std::span<const GrassType> types, const Settings& settings);

ChunkDistances chunk_distances(std::span<const GrassType> types, const Settings& settings,
                               const io::TerrainLayout& layout);

/// To the nearest view; infinite if there is none.
double distance_to(const Rect& rect, std::span<const Vec3d> views);

/// Nearest first.
std::vector<io::ChunkKey> chunks_within(const io::Terrain& terrain, std::span<const Vec3d> views, double distance);

}  // namespace sward::viewer
