#include "bridge.hpp"

#include <array>
#include <cmath>

#include <osgUtil/SmoothingVisitor>
#include <sward/mesh_surface.hpp>

#include "boundary.hpp"
#include "terrain.hpp"

namespace example {
namespace {

constexpr int sections = 12;  // each a metre long

/// Its edge as seen from one end, clockwise from the foot of the left side: y, z and the paint.
const std::array<osg::Vec3, 7> profile{
    {{1.6F, -0.5F, 0}, {1.6F, 0, 0}, {1.6F, 0, 1}, {-1.6F, 0, 1}, {-1.6F, 0, 0}, {-1.6F, -0.5F, 0}, {1.6F, -0.5F, 0}}};

}  // namespace

osg::ref_ptr<osg::Geometry> make_bridge() {
    const osg::ref_ptr vertices = new osg::Vec3Array;
    const osg::ref_ptr colours = new osg::Vec4Array;
    const osg::ref_ptr indices = new osg::DrawElementsUShort(GL_TRIANGLES);
    constexpr auto row = static_cast<unsigned>(profile.size());
    for (int section = 0; section <= sections; ++section) {
        const float x = static_cast<float>(section) - sections / 2.0F;
        for (const osg::Vec3& point : profile) {
            const auto first = static_cast<unsigned>(vertices->size());
            vertices->push_back({x, point.x(), point.y() - x * x / 20});
            colours->push_back(point.z() > 0 ? osg::Vec4(0.3F, 0.28F, 0.15F, point.z())
                                             : osg::Vec4(0.6F, 0.58F, 0.56F, 0));
            if (section == sections || &point == &profile.back()) continue;
            for (const unsigned offset : {0U, 1U, row + 1, 0U, row + 1, row}) indices->addElement(first + offset);
        }
    }
    const osg::ref_ptr bridge = new osg::Geometry;
    bridge->setVertexArray(vertices);
    bridge->setColorArray(colours, osg::Array::BIND_PER_VERTEX);
    bridge->addPrimitiveSet(indices);
    osgUtil::SmoothingVisitor::smooth(*bridge);
    return bridge;
}

osg::Matrixd bridge_matrix(double time) {
    return osg::Matrixd::rotate(0.4 * std::sin(time * 0.3) - 0.3, osg::Z_AXIS) *
           osg::Matrixd::translate(osg::Vec3d(bridge_pier, height_at(bridge_pier, {}) + 2.4));
}

std::shared_ptr<const sward::Surface> surface_of_bridge(const osg::ref_ptr<osg::Geometry>& bridge) {
    const auto floats = [](const osg::Array& array) {
        return std::span(static_cast<const float*>(array.getDataPointer()), array.getTotalDataSize() / sizeof(float));
    };
    const auto& indices = static_cast<const osg::DrawElementsUShort&>(*bridge->getPrimitiveSet(0));
    const sward::VertexValues<float> alphas{floats(*bridge->getColorArray()).subspan(3), 4};
    const sward::MeshSurfaceDesc desc{
        .positions = floats(*bridge->getVertexArray()),
        .indices = std::span(indices.asVector()),
        .vertex_layers = {{.id = meadow_layer, .weights = alphas}},
        .owner = std::make_shared<osg::ref_ptr<osg::Geometry>>(bridge),
    };
    return value_of(sward::MeshSurface::create(sward::mesh_to_sward(space(), desc)));
}

}  // namespace example
