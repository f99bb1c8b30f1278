#include "terrain.hpp"

#include <algorithm>
#include <cmath>

namespace example {
namespace {

/// 1 at the mound's centre and 0 from its rim on.
double bell(const Mound& mound, const osg::Vec2d& point) {
    const double t = std::max(0.0, 1 - (point - mound.centre).length() / mound.radius);
    return t * t * (3 - 2 * t);
}

double paint_at(const osg::Vec2d& point, const std::vector<Mound>& mounds) {
    const double from_path = std::abs(point.x() - 7 - 3 * std::sin(point.y() * 0.11));
    double paint = from_path * 0.7 - 0.6;
    for (const Mound& mound : mounds) paint = std::min(paint, 1.5 - 4 * bell(mound, point));
    return std::clamp(paint, 0.0, 1.0);
}

osg::Vec3 normal_at(const osg::Vec2d& point, const std::vector<Mound>& mounds) {
    const auto fall = [&](const osg::Vec2d& step) {
        return height_at(point - step, mounds) - height_at(point + step, mounds);
    };
    const osg::Vec3d normal(fall({0.5, 0}), fall({0, 0.5}), 1);
    return normal / normal.length();
}

/// Each quad is split from post (i, j) to (i + 1, j + 1).
osg::ref_ptr<osg::PrimitiveSet> triangles() {
    constexpr std::uint32_t row = TerrainTile::posts;
    const osg::ref_ptr indices = new osg::DrawElementsUShort(GL_TRIANGLES);
    for (std::uint32_t j = 0; j < TerrainTile::quads; ++j) {
        for (std::uint32_t i = 0; i < TerrainTile::quads; ++i) {
            for (const std::uint32_t offset : {0U, 1U, row + 1, 0U, row + 1, row}) {
                indices->addElement(j * row + i + offset);
            }
        }
    }
    return indices;
}

}  // namespace

double height_at(const osg::Vec2d& point, const std::vector<Mound>& mounds) {
    double height = 1.6 * std::sin(point.x() * 0.09 + 1) - 2.2 * std::cos(point.y() * 0.07) +
                    0.3 * std::sin((point.x() + point.y()) * 0.23);
    for (const Mound& mound : mounds) height += mound.height * bell(mound, point);
    return height;
}

TerrainTile make_tile(const osg::Vec3d& corner, double spacing, const std::vector<Mound>& mounds) {
    TerrainTile tile{.corner = corner, .spacing = spacing};
    const osg::ref_ptr vertices = new osg::Vec3Array;
    const osg::ref_ptr normals = new osg::Vec3Array;
    const osg::ref_ptr colours = new osg::Vec4Array;
    for (std::uint32_t j = 0; j < TerrainTile::posts; ++j) {
        for (std::uint32_t i = 0; i < TerrainTile::posts; ++i) {
            const osg::Vec2d point(corner.x() + i * spacing, corner.y() + j * spacing);
            // A fine tile's edge follows the straight lines of a coarse neighbour's, or there would be cracks.
            const osg::Vec2d along(j % TerrainTile::quads == 0 ? std::fmod(i * spacing, 1) : 0,
                                   i % TerrainTile::quads == 0 ? std::fmod(j * spacing, 1) : 0);
            const auto height =
                static_cast<float>((height_at(point - along, mounds) + height_at(point + along, mounds)) / 2);
            const auto paint = static_cast<float>(paint_at(point, mounds));
            tile.heights.push_back(height);
            tile.paint.push_back(static_cast<std::uint8_t>(std::lround(paint * 255)));
            vertices->push_back(osg::Vec3d(i * spacing, j * spacing, height));
            normals->push_back(normal_at(point, mounds));
            const osg::Vec3 soil = osg::Vec3(0.62F, 0.5F, 0.36F) * (1 - paint) + osg::Vec3(0.3F, 0.28F, 0.15F) * paint;
            colours->push_back({soil, paint});
        }
    }
    tile.mesh = new osg::Geometry;
    tile.mesh->setVertexArray(vertices);
    tile.mesh->setNormalArray(normals, osg::Array::BIND_PER_VERTEX);
    tile.mesh->setColorArray(colours, osg::Array::BIND_PER_VERTEX);
    tile.mesh->addPrimitiveSet(triangles());
    return tile;
}

}  // namespace example
