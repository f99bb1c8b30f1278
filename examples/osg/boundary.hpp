// Where OpenSceneGraph's conventions meet Sward's.
#pragma once

#include <stdexcept>
#include <utility>

#include <osg/Vec2d>
#include <osg/Vec3d>
#include <sward/space.hpp>

namespace example {

/// This host has exceptions, so it turns Sward's errors into them.
template <class Outcome>
void check(const Outcome& outcome) {
    if (!outcome) throw std::runtime_error(outcome.error().message);
}

template <class T>
T value_of(sward::Result<T> result) {
    check(result);
    return *std::move(result);
}

inline const sward::Space& space() {
    static const sward::Space z_up = value_of(sward::Space::create({.up = sward::UpAxis::z}));
    return z_up;
}

inline sward::HostVec host_vec(const osg::Vec3d& v) { return {v.x(), v.y(), v.z()}; }
inline sward::Vec3d to_sward(const osg::Vec3d& point) { return space().to_sward(host_vec(point)); }
inline sward::Vec2d to_plan(const osg::Vec3d& point) { return space().to_plan(host_vec(point)); }

inline sward::Rect to_rect(const osg::Vec2d& least, const osg::Vec2d& greatest) {
    return space().rect_to_sward({{least.x(), least.y()}, {greatest.x(), greatest.y()}});
}

inline osg::Vec3d to_osg(const sward::Vec3d& point) {
    const sward::HostVec p = space().to_host(point);
    return {p.x, p.y, p.z};
}

inline constexpr sward::LayerId meadow_layer{1};
inline const osg::Vec3d to_sun{-0.48, -0.36, 0.8};

}  // namespace example
