#pragma once

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/vec3.hpp>

#include "sward/gpu/frame.hpp"
#include "sward/result.hpp"

namespace sward::gpu {

/// From a ground's own coordinates, in which its system works, to the world's, in which cameras and wind do.
struct RigidTransform {
    glm::dmat3 rotation{1};
    glm::dvec3 translation{0};

    [[nodiscard]] glm::dvec3 to_world(const glm::dvec3& point) const { return rotation * point + translation; }
    [[nodiscard]] glm::dvec3 to_ground(const glm::dvec3& point) const { return turn_to_ground(point - translation); }
    [[nodiscard]] glm::dvec3 turn_to_ground(const glm::dvec3& direction) const { return direction * rotation; }
    bool operator==(const RigidTransform&) const = default;
};

/// A refusal says what the matrix does that it mustn't, to follow the name of the transform.
Status validate(const GroundTransform& transform);

/// With the rounding of a host's floats taken out of its rotation.
RigidTransform rigid(const GroundTransform& transform);

}  // namespace sward::gpu
