// What culling and drawing need of a camera's matrices. Positions are relative to a double-precision origin.
#pragma once

#include <array>

#include "support/layout.hpp"
#include "sward/gpu/camera.hpp"
#include "sward/result.hpp"

namespace sward::gpu {

using Planes = std::array<glm::vec4, layout::max_planes>;

/// Holds everything.
inline constexpr glm::vec4 no_plane{0, 0, 0, 1};

/// Messages call the pose `name`.
Status validate(const CameraPose& pose, const DepthConvention& depth, const char* name);
Status validate(const CameraView& view);

glm::dmat4 view_projection(const CameraPose& pose, const glm::dvec3& origin);

/// Left, right, bottom, top, far and near, facing inwards with unit normals, and then `no_plane`.
/// The sides are moved out by `margin` in normalised device coordinates. Shadow
/// casters in front of the near plane are flattened onto it, so a shadow camera has none.
Planes frustum_planes(const glm::dmat4& matrix, const DepthConvention& depth, double margin, bool has_near_plane);

/// The eye as a point, or with w = 0 the direction towards an orthographic camera.
glm::vec4 eye_of(const glm::dmat4& matrix, const DepthConvention& depth);

/// What multiplies a camera's detail and thinning distances: its pixels to the radian against those of 1080 rows over
/// 55 degrees, and its own `detail_scale`. A host that zooms by that doesn't pay twice.
float detail_scale_of(const CameraView& view);

/// The narrowest cone about the middle of a perspective view that holds its corners.
Cone cone_around(const CameraPose& pose);

/// A pixel at p is dot(result, vec4(p, 1)) metres high.
glm::dvec4 pixel_size(const glm::dmat4& matrix, std::uint32_t viewport_height);

/// Metres from the bottom of the view to its top, for an orthographic matrix.
double view_height(const glm::dmat4& matrix);

}  // namespace sward::gpu
