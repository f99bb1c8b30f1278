#include "world/residency.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <sward/residency.hpp>

#include "world/camera.hpp"
#include "world/ground.hpp"

namespace sward::viewer {
namespace {

constexpr double lead = 32;            ///< metres: about a second of fast flight
constexpr double endless_reach = 384;  ///< for a variety with no cull distance, on ground with no edge
constexpr double max_chunks_out = 40;  ///< about 5,000 chunks around a view

constexpr double turn_slack = 2;  ///< degrees that a scope may turn before its chunks are listed again

}  // namespace

bool Scope::reaches(const Rect& rect, double distance, double band) const {
    if (distance_to(rect, {&position, 1}) > distance) return false;
    const double half_angle = to_radians(cone.angle / 2 * band + 2 * turn_slack);
    const double pitch = std::atan2(std::abs(cone.axis.y), std::hypot(cone.axis.x, cone.axis.z));
    // A cone that points steeply up or down covers more bearings, and in the end all of them.
    if (pitch + half_angle >= std::numbers::pi / 2) return true;
    const double bearings = std::asin(std::sin(half_angle) / std::cos(pitch));
    const Vec2d away{(rect.min.x + rect.max.x) / 2 - position.x, (rect.min.z + rect.max.z) / 2 - position.z};
    const double radius = std::hypot(rect.max.x - rect.min.x, rect.max.z - rect.min.z) / 2 + residency_slack;
    const double range = std::hypot(away.x, away.z);
    const double off_axis =
        std::atan2(away.x * cone.axis.z - away.z * cone.axis.x, away.x * cone.axis.x + away.z * cone.axis.z);
    return range <= radius || std::abs(off_axis) <= bearings + std::asin(radius / range);
}

bool Scope::is_close_to(const Scope& other) const {
    const Vec3d& a = cone.axis;
    const Vec3d& b = other.cone.axis;
    const double cosine = (a.x * b.x + a.y * b.y + a.z * b.z) / (std::hypot(a.x, a.y, a.z) * std::hypot(b.x, b.y, b.z));
    return zoom == other.zoom && cone.angle == other.cone.angle && cosine > std::cos(to_radians(turn_slack)) &&
           std::hypot(position.x - other.position.x, position.z - other.position.z) < residency_slack;
}

double longest_cull(std::span<const GrassType> types, const Settings& settings) {
    return residency(types, settings).needed / settings.guard_band;
}

ChunkDistances chunk_distances(std::span<const GrassType> types, const Settings& settings,
                               const io::TerrainLayout& layout) {
    const Vec2d spacing = layout.posts.spacing;
    const double cap = max_chunks_out * chunk_quads(layout) * std::min(spacing.x, spacing.z);
    const Residency grass = residency(types, settings);
    const double unlimited = layout.posts.size ? cap : endless_reach;
    const double load = std::min(std::max(grass.needed + lead, grass.is_unlimited ? unlimited : 0), cap);
    return {load, std::min(std::max(load, grass.kept), cap) + lead, longest_cull(types, settings) > cap};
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
