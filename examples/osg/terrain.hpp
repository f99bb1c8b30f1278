// The host's own terrain, which knows nothing of Sward. Z is up.
#pragma once

#include <cstdint>
#include <vector>

#include <osg/Geometry>

namespace example {

/// A round hill with a bare top.
struct Mound {
    osg::Vec2d centre;
    double radius = 4;
    double height = 1.2;
};

/// One revision of a square of ground. It never changes, so the draw thread and the workers can both read it.
struct TerrainTile {
    static constexpr std::uint32_t quads = 32;  ///< along a side
    static constexpr std::uint32_t posts = quads + 1;

    osg::Vec3d corner;
    double spacing = 1;
    std::vector<float> heights;        ///< rows run along x
    std::vector<std::uint8_t> paint;   ///< how much meadow there is at each post
    osg::ref_ptr<osg::Geometry> mesh;  ///< relative to the corner, with the paint in its colours' alpha
};

double height_at(const osg::Vec2d& point, const std::vector<Mound>& mounds);
TerrainTile make_tile(const osg::Vec3d& corner, double spacing, const std::vector<Mound>& mounds);

}  // namespace example
