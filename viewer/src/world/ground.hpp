#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <sward/io/terrain.hpp>

#include "world/camera.hpp"

namespace sward::viewer {

/// One revision of a whole world's ground, resident or not. Shared as const, it is safe on any thread.
struct Ground {
    io::Terrain terrain;
    io::TerrainEdits edits;

    /// On the triangles as they are drawn. Holes don't count, and beyond the edge the edge's height carries on.
    double height_at(Vec2d point) const;
    Vec3d point_at(Vec2d point) const { return {point.x, height_at(point), point.z}; }

    /// Where a ray first meets the ground. Holes don't count, so that a brush can fill them again.
    std::optional<Vec3d> pick(const Ray& ray, double max_distance = 4000) const;

    /// The one quad under a point, with its holes and layers. Null off the terrain.
    std::shared_ptr<const Heightfield> quad_at(Vec2d point) const;
};

/// The side of the chunks that the viewer streams.
std::uint32_t chunk_quads(const io::TerrainLayout& layout);
Rect chunk_rect(const io::TerrainLayout& layout, io::ChunkKey key);
std::vector<io::ChunkKey> chunks_over(const io::Terrain& terrain, const Rect& rect);

Rect united(const Rect& a, const Rect& b);
Rect square_around(Vec2d centre, double reach);

}  // namespace sward::viewer
