#include "ray_cast_surface.hpp"

#include <osg/KdTree>
#include <osgUtil/LineSegmentIntersector>

#include "boundary.hpp"

namespace example {

RayCastSurface::RayCastSurface(const osg::Geometry& mesh, const osg::Vec3d& offset)
    : mesh_(new osg::Geometry(mesh, osg::CopyOp::SHALLOW_COPY)), offset_(offset) {
    // OSG works out bounds when first asked. Asking now leaves the workers nothing to write.
    box_ = mesh_->getBoundingBox();
    mesh_->getBound();
    const osg::ref_ptr builder = new osg::KdTreeBuilder;
    mesh_->accept(*builder);
}

sward::Rect RayCastSurface::bounds() const { return {to_plan(offset_ + box_._min), to_plan(offset_ + box_._max)}; }

std::optional<sward::GroundPoint> RayCastSurface::ground_at(sward::Vec2d point) const {
    const std::optional<Hit> hit = cast_down(point);
    if (!hit) return std::nullopt;
    return sward::GroundPoint{to_sward(hit->point).y, space().direction_to_sward(host_vec(hit->normal))};
}

float RayCastSurface::weight_at(sward::LayerId layer, sward::Vec2d point) const {
    const std::optional<Hit> hit = layer == meadow_layer ? cast_down(point) : std::nullopt;
    return hit ? static_cast<float>(hit->alpha) : 0.0F;
}

sward::Range RayCastSurface::height_range(const sward::Rect&) const {
    return {to_sward(offset_ + box_._min).y, to_sward(offset_ + box_._max).y};
}

std::optional<RayCastSurface::Hit> RayCastSurface::cast_down(sward::Vec2d point) const {
    const osg::Vec3d local = to_osg({point.x, 0, point.z}) - offset_;
    const osg::ref_ptr ray = new osgUtil::LineSegmentIntersector(osg::Vec3d(local.x(), local.y(), box_.zMax() + 1),
                                                                 osg::Vec3d(local.x(), local.y(), box_.zMin() - 1));
    osgUtil::IntersectionVisitor visitor(ray);
    mesh_->accept(visitor);
    if (!ray->containsIntersections()) return std::nullopt;

    const auto& first = *ray->getIntersections().begin();
    const auto& colours = static_cast<const osg::Vec4Array&>(*mesh_->getColorArray());
    Hit hit{offset_ + first.localIntersectionPoint, first.localIntersectionNormal};
    for (std::size_t i = 0; i < first.indexList.size(); ++i) {
        hit.alpha += colours[first.indexList[i]].a() * first.ratioList[i];
    }
    return hit;
}

}  // namespace example
