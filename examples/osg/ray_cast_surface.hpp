#pragma once

#include <optional>

#include <osg/Geometry>
#include <sward/surface.hpp>

namespace example {

/// A Surface of the host's own, on OSG's ray casts. The alpha of its vertex colours is the meadow's weight.
class RayCastSurface final : public sward::Surface {
public:
    /// The mesh is relative to `offset`, and its arrays must not change afterwards.
    RayCastSurface(const osg::Geometry& mesh, const osg::Vec3d& offset);

    sward::Rect bounds() const override;
    std::optional<sward::GroundPoint> ground_at(sward::Vec2d point) const override;
    float weight_at(sward::LayerId layer, sward::Vec2d point) const override;
    sward::Range height_range(const sward::Rect& rect) const override;

private:
    struct Hit {
        osg::Vec3d point;
        osg::Vec3 normal;
        double alpha = 0;
    };
    std::optional<Hit> cast_down(sward::Vec2d point) const;

    osg::ref_ptr<osg::Geometry> mesh_;
    osg::Vec3d offset_;
    osg::BoundingBox box_;
};

}  // namespace example
