#pragma once

#include <glm/vec3.hpp>

#include "sward/geometry.hpp"

namespace sward::io {

inline glm::vec3 to_glm(const Vec3f& v) { return {v.x, v.y, v.z}; }
inline Vec3f from_glm(const glm::vec3& v) { return {v.x, v.y, v.z}; }

}  // namespace sward::io
