#include "support/rigid_transform.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <glm/gtc/type_ptr.hpp>

#include "sward/detail/finite.hpp"

namespace sward::gpu {

Status validate(const GroundTransform& transform) {
    // Enough for a product of many float matrices.
    constexpr double tolerance = 1e-3;
    constexpr double furthest = 1e9;
    if (!std::ranges::all_of(transform.matrix, [](double value) { return detail::is_finite(value); }))
        return Error{" is not finite"};
    const glm::dmat4 matrix = glm::make_mat4(transform.matrix.data());
    if (glm::distance(glm::transpose(matrix)[3], glm::dvec4(0, 0, 0, 1)) > tolerance)
        return Error{" must have 0, 0, 0, 1 as its last row: it is column-major, with its translation in 12 to 14"};
    const glm::dmat3 axes(matrix);
    for (int i = 0; i < 3; ++i) {
        const double length = glm::length(axes[i]);
        if (std::abs(length - 1) > tolerance)
            return Error{" scales " + std::string(1, "xyz"[i]) + " by " + std::to_string(length) +
                         ", and must be rigid"};
    }
    for (int i = 0; i < 3; ++i) {
        if (std::abs(glm::dot(axes[i], axes[(i + 1) % 3])) > tolerance) return Error{" shears, and must be rigid"};
    }
    if (glm::determinant(axes) < 0) return Error{" mirrors, and must be rigid"};
    if (glm::length(glm::dvec3(matrix[3])) > furthest) return Error{" moves by more than a million kilometres"};
    return {};
}

RigidTransform rigid(const GroundTransform& transform) {
    const glm::dmat4 matrix = glm::make_mat4(transform.matrix.data());
    const glm::dvec3 y = glm::normalize(glm::dvec3(matrix[1]));
    const glm::dvec3 z = glm::normalize(glm::cross(glm::dvec3(matrix[0]), y));
    return {{glm::cross(y, z), y, z}, glm::dvec3(matrix[3])};
}

}  // namespace sward::gpu
