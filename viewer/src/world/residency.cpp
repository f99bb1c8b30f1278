#include "world/residency.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "world/ground.hpp"

namespace sward::viewer {
namespace {

constexpr double lead = 32;            ///< metres: about a second of fast flight
constexpr double endless_reach = 384;  ///< for a variety with no cull distance, on ground with no edge
constexpr double max_chunks_out = 40;  ///< about 5,000 chunks around a view

}  // namespace

double longest_cull(std::span<const GrassType> types, const Settings& settings) {
    double longest = 0;
    for (const GrassType& type : types) {
        for (const Variety& variety : type.varieties) {
            if (variety.density[settings.quality] > 0) longest = std::max(longest, variety.cull[settings.quality].end);
        }
    }
    return longest * settings.cull_scale * settings.host_cull_scale;
}

Reach reach_of(std::span<const GrassType> types, const Settings& settings, const io::TerrainLayout& layout) {
    const Vec2d spacing = layout.posts.spacing;
    const double cap = max_chunks_out * chunk_quads(layout) * std::min(spacing.x, spacing.z);
    const double cull = longest_cull(types, settings);
    double load = cull * settings.guard_band + lead;
    const bool capped = cull > cap;
    for (const GrassType& type : types) {
        for (const Variety& variety : type.varieties) {
            if (variety.density[settings.quality] == 0 || variety.cull[settings.quality].end > 0) continue;
            load = std::max(load, layout.posts.size ? cap : endless_reach);
        }
    }
    load = std::min(load, cap);
    return {load, std::min(std::max(load, cull * settings.discard_band), cap) + lead, capped};
}

double distance_to(const Rect& rect, std::span<const Vec3d> views) {
    double nearest = std::numeric_limits<double>::infinity();
    for (const Vec3d& view : views) {
        const double x = view.x - std::clamp(view.x, rect.min.x, rect.max.x);
        const double z = view.z - std::clamp(view.z, rect.min.z, rect.max.z);
        nearest = std::min(nearest, x * x + z * z);
    }
    return std::sqrt(nearest);
}

std::vector<io::ChunkKey> chunks_within(const io::Terrain& terrain, std::span<const Vec3d> views, double distance) {
    std::vector<std::pair<double, io::ChunkKey>> found;
    for (const Vec3d& view : views) {
        for (const io::ChunkKey key : chunks_over(terrain, square_around(plan_of(view), distance))) {
            const double away = distance_to(chunk_rect(terrain.layout(), key), views);
            if (away <= distance) found.emplace_back(away, key);
        }
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    std::vector<io::ChunkKey> keys;
    keys.reserve(found.size());
    for (const auto& [away, key] : found) keys.push_back(key);
    return keys;
}

}  // namespace sward::viewer
