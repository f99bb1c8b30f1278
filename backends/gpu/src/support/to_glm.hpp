// From the public headers' plain structs to glm.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "sward/detail/finite.hpp"
#include "sward/geometry.hpp"
#include "sward/gpu/camera.hpp"
#include "sward/mesh.hpp"

namespace sward::gpu {

inline glm::vec3 to_glm(const Vec3f& v) { return {v.x, v.y, v.z}; }
inline glm::dvec3 to_glm(const Vec3d& v) { return {v.x, v.y, v.z}; }
inline glm::vec3 to_glm(const Rgb& c) { return {c.r, c.g, c.b}; }

inline glm::dmat4 to_glm(const Matrix& matrix) {
    glm::dmat4 result;
    for (std::size_t i = 0; i < matrix.size(); ++i)
        result[static_cast<int>(i / 4)][static_cast<int>(i % 4)] = matrix[i];
    return result;
}

template <int Length, class T>
bool is_finite(const glm::vec<Length, T>& v) {
    for (int i = 0; i < Length; ++i) {
        if (!detail::is_finite(v[i])) return false;
    }
    return true;
}

inline bool can_divide_by(double value) {
    return detail::is_finite(value) && value != 0 && detail::is_finite(1 / value);
}

}  // namespace sward::gpu
