#pragma once

#include <glm/vec3.hpp>

#include "sward/mesh.hpp"

namespace sward::io {

inline glm::vec3 to_glm(const Vec3f& v) { return {v.x, v.y, v.z}; }
inline Vec3f from_glm(const glm::vec3& v) { return {v.x, v.y, v.z}; }

/// Of the triangle that starts at this place in the indices. Its length is twice the triangle's area.
glm::vec3 face_normal(const MeshPart& part, std::size_t first_index);

/// Drops the vertices that no triangle uses, and orders the rest as the triangles do.
void drop_unused_vertices(MeshPart& part);

void append_part(MeshPart& to, const MeshPart& part);

}  // namespace sward::io
