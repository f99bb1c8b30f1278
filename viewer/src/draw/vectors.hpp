// From the library's plain structs to glm's, and back.
#pragma once

#include <glm/vec3.hpp>

#include "sward/geometry.hpp"
#include "sward/mesh.hpp"

namespace sward::viewer {

inline glm::vec3 to_glm(const Vec3f& v) { return {v.x, v.y, v.z}; }
inline glm::vec3 to_glm(const Rgb& colour) { return {colour.r, colour.g, colour.b}; }
inline glm::dvec3 to_glm(const Vec3d& v) { return {v.x, v.y, v.z}; }
inline Vec3f to_plain(const glm::vec3& v) { return {v.x, v.y, v.z}; }

/// Subtracts first, so that the float holds a relative position.
inline glm::vec3 offset_between(const Vec3d& from, const Vec3d& to) { return {to_glm(to) - to_glm(from)}; }

}  // namespace sward::viewer
