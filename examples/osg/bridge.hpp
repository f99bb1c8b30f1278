#pragma once

#include <memory>

#include <osg/Geometry>
#include <osg/Matrixd>
#include <osg/Vec2d>
#include <sward/surface.hpp>

namespace example {

inline const osg::Vec2d bridge_pier{11, 19};

/// A turfed swing bridge over the path, in its own coordinates. The alpha of its colours is the meadow's weight.
osg::ref_ptr<osg::Geometry> make_bridge();
/// Where it stands, as it turns on its pier.
osg::Matrixd bridge_matrix(double time);
/// Its deck as ground. The sides and the underside are in the same arrays, and grow nothing.
std::shared_ptr<const sward::Surface> surface_of_bridge(const osg::ref_ptr<osg::Geometry>& bridge);

}  // namespace example
