#include "world/ground.hpp"

#include <algorithm>
#include <cmath>

namespace sward::viewer {
namespace {

/// `h` holds the quad's corners in rows, and (u, v) runs from 0 to 1 across it.
double interpolate(const std::vector<float>& h, double u, double v, Triangulation split) {
    if (split == Triangulation::bilinear) {
        return std::lerp(std::lerp(h[0], h[1], u), std::lerp(h[2], h[3], u), v);
    }
    if (split == Triangulation::main_diagonal) {
        return u > v ? h[0] + u * (h[1] - h[0]) + v * (h[3] - h[1]) : h[0] + v * (h[2] - h[0]) + u * (h[3] - h[2]);
    }
    return u + v < 1 ? h[0] + u * (h[1] - h[0]) + v * (h[2] - h[0])
                     : h[3] + (1 - u) * (h[2] - h[3]) + (1 - v) * (h[1] - h[3]);
}

/// Narrows `span` to where a ray is between two walls.
void clip(Range& span, double origin, double direction, double low, double high) {
    if (direction == 0) {
        if (origin < low || origin > high) span.max = -1;
        return;
    }
    const double to_low = (low - origin) / direction;
    const double to_high = (high - origin) / direction;
    span = {std::max(span.min, std::min(to_low, to_high)), std::min(span.max, std::max(to_low, to_high))};
}

}  // namespace

double Ground::height_at(Vec2d point) const {
    const io::TerrainLayout& layout = terrain.layout();
    const double x = (point.x - layout.posts.origin.x) / layout.posts.spacing.x;
    const double z = (point.z - layout.posts.origin.z) / layout.posts.spacing.z;
    const auto i = static_cast<std::int64_t>(std::floor(x));
    const auto j = static_cast<std::int64_t>(std::floor(z));
    return interpolate(terrain.read_heights({i, j, 1, 2, 2}, edits), x - std::floor(x), z - std::floor(z),
                       split_of(layout.triangulation, i, j));
}

std::optional<Vec3d> Ground::pick(const Ray& ray, double max_distance) const {
    const Rect bounds = terrain.bounds();
    Range span{0, max_distance};
    clip(span, ray.origin.x, ray.direction.x, bounds.min.x, bounds.max.x);
    clip(span, ray.origin.z, ray.direction.z, bounds.min.z, bounds.max.z);
    if (span.min > span.max) return std::nullopt;

    const auto clearance = [&](double distance) {
        const Vec3d point = ray.at(distance);
        return point.y - height_at(plan_of(point));
    };
    const Vec2d spacing = terrain.layout().posts.spacing;
    const double least_step = std::min({spacing.x, spacing.z, 4.0}) / 4;

    double above = span.min;
    double gap = clearance(above);
    if (gap < 0) return std::nullopt;
    while (above < span.max) {
        // A third of the gap can't step through a slope under about 70 degrees.
        double below = std::min(above + std::max({least_step, gap / 3, above / 100}), span.max);
        gap = clearance(below);
        if (gap <= 0) {
            while (below - above > 1e-3) {
                const double middle = (above + below) / 2;
                (clearance(middle) > 0 ? above : below) = middle;
            }
            return point_at(plan_of(ray.at(below)));
        }
        above = below;
    }
    return std::nullopt;
}

std::shared_ptr<const Heightfield> Ground::quad_at(Vec2d point) const {
    if (!terrain.bounds().contains(point)) return nullptr;
    const auto quad = terrain.chunk(terrain.chunks_in({point, {point.x + 1e-6, point.z + 1e-6}}, 1).min, 1, edits);
    return quad ? *quad : nullptr;
}

std::uint32_t chunk_quads(const io::TerrainLayout& layout) {
    // Fine ground gets more quads to a chunk, or the grass's reach would take tens of thousands of chunks.
    const double finest = std::min(layout.posts.spacing.x, layout.posts.spacing.z);
    return finest >= 0.5 ? 64 : finest >= 0.2 ? 128 : 256;
}

Rect chunk_rect(const io::TerrainLayout& layout, io::ChunkKey key) {
    const double quads = chunk_quads(layout);
    const auto corner = [&](double x, double z) {
        return Vec2d{layout.posts.origin.x + x * quads * layout.posts.spacing.x,
                     layout.posts.origin.z + z * quads * layout.posts.spacing.z};
    };
    return {corner(key.x, key.z), corner(key.x + 1.0, key.z + 1.0)};
}

std::vector<io::ChunkKey> chunks_over(const io::Terrain& terrain, const Rect& rect) {
    const io::ChunkRange range = terrain.chunks_in(rect, chunk_quads(terrain.layout()));
    std::vector<io::ChunkKey> keys;
    for (std::int32_t z = range.min.z; z < range.max.z; ++z) {
        for (std::int32_t x = range.min.x; x < range.max.x; ++x) keys.push_back({x, z});
    }
    return keys;
}

Rect united(const Rect& a, const Rect& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.z, b.max.z)}};
}

Rect square_around(Vec2d centre, double reach) {
    return {{centre.x - reach, centre.z - reach}, {centre.x + reach, centre.z + reach}};
}

}  // namespace sward::viewer
