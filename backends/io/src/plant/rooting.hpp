// Where a mesh stands against its origin, and moving it there.
#pragma once

#include <glm/vec3.hpp>
#include <limits>
#include <span>

#include "sward/mesh.hpp"

namespace sward::io {

struct BoundingBox {
    glm::vec3 low{std::numeric_limits<float>::max()};
    glm::vec3 high{std::numeric_limits<float>::lowest()};

    void add(const glm::vec3& point);
    void add(const MeshPart& part);
    bool empty() const { return low.x > high.x; }
    float height() const { return high.y - low.y; }
    float width() const;
};

BoundingBox bounds_of(const MeshLevel& level);

/// The middle of its lowest part, at its lowest point.
glm::vec3 base_of(const MeshLevel& level);

/// Beside the origin, well above it or half buried.
bool stands_away(const MeshLevel& level);
/// The origin is the least corner of its bounds, where quantising a mesh leaves its node.
bool hangs_from_corner(const MeshLevel& level);
/// They are laid out side by side, as for a catalogue.
bool levels_stand_apart(std::span<const MeshLevel> levels);

/// Makes `root` the origin, and brings levels that stand apart to the first.
void move_root(std::span<MeshLevel> levels, const glm::vec3& root);

/// Whether these are separate plants that were set out on one floor.
bool are_side_by_side(std::span<const BoundingBox> plants);

}  // namespace sward::io
