#include "plant/rooting.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "plant/mesh_parts.hpp"

namespace sward::io {
namespace {

glm::vec3 foot_of(const BoundingBox& box) {
    return {(box.low.x + box.high.x) / 2, box.low.y, (box.low.z + box.high.z) / 2};
}

/// What takes a level to the first, if it stands apart from it.
glm::vec3 offset_to_first(const MeshLevel& level, const BoundingBox& first) {
    const glm::vec3 offset = foot_of(first) - foot_of(bounds_of(level));
    const bool apart = std::hypot(offset.x, offset.z) > std::max(0.6F * first.width(), 0.15F * first.height()) ||
                       std::abs(offset.y) > std::max(first.height(), first.width());
    return apart ? offset : glm::vec3(0);
}

bool overlap_in_plan(const BoundingBox& a, const BoundingBox& b) {
    // Leaves of neighbours may touch, so it is their inner halves that count.
    const glm::vec3 between = glm::abs(foot_of(a) - foot_of(b));
    const glm::vec3 reach = (a.high - a.low + b.high - b.low) / 4.0F + 0.1F * std::max(a.width(), b.width());
    return between.x <= reach.x && between.z <= reach.z;
}

}  // namespace

void BoundingBox::add(const glm::vec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
}

void BoundingBox::add(const MeshPart& part) {
    for (const MeshVertex& vertex : part.vertices) add(to_glm(vertex.position));
}

float BoundingBox::width() const { return std::max(high.x - low.x, high.z - low.z); }

BoundingBox bounds_of(const MeshLevel& level) {
    BoundingBox box;
    for (const MeshPart& part : level.parts) box.add(part);
    return box;
}

glm::vec3 base_of(const MeshLevel& level) {
    const BoundingBox whole = bounds_of(level);
    BoundingBox lowest;
    for (const MeshPart& part : level.parts) {
        for (const MeshVertex& vertex : part.vertices) {
            if (vertex.position.y <= whole.low.y + 0.05F * whole.height()) lowest.add(to_glm(vertex.position));
        }
    }
    return foot_of(lowest);
}

bool stands_away(const MeshLevel& level) {
    const BoundingBox box = bounds_of(level);
    const float size = std::max(box.height(), box.width());
    const glm::vec3 nearest = glm::clamp(glm::vec3(0), box.low, box.high);
    // Stems are often sunk a little on purpose.
    const bool buried = -box.low.y > std::max(0.4F * box.height(), 0.1F * size);
    return std::hypot(nearest.x, nearest.z) > 0.15F * size || box.low.y > 0.2F * size || buried;
}

bool hangs_from_corner(const MeshLevel& level) {
    const BoundingBox box = bounds_of(level);
    return std::hypot(box.low.x, box.low.z) < 0.01F * box.width();
}

bool levels_stand_apart(std::span<const MeshLevel> levels) {
    const BoundingBox first = bounds_of(levels.front());
    return std::ranges::any_of(levels,
                               [&](const MeshLevel& level) { return offset_to_first(level, first) != glm::vec3(0); });
}

void move_root(std::span<MeshLevel> levels, const glm::vec3& root) {
    const BoundingBox first = bounds_of(levels.front());
    for (MeshLevel& level : levels) {
        const glm::vec3 shift = offset_to_first(level, first) - root;
        for (MeshPart& part : level.parts) {
            for (MeshVertex& vertex : part.vertices) vertex.position = from_glm(to_glm(vertex.position) + shift);
        }
    }
}

bool are_side_by_side(std::span<const BoundingBox> plants) {
    if (plants.size() < 2) return false;
    BoundingBox all;
    for (const BoundingBox& plant : plants) {
        all.add(plant.low);
        all.add(plant.high);
    }
    // The blades of one tuft may be nodes too, but stand closer together than they are tall.
    if (all.width() < 1.2F * all.height()) return false;
    for (auto plant = plants.begin(); plant != plants.end(); ++plant) {
        if (plant->low.y > all.low.y + 0.3F * all.height()) return false;
        if (std::any_of(plants.begin(), plant,
                        [&](const BoundingBox& other) { return overlap_in_plan(*plant, other); }))
            return false;
    }
    return true;
}

}  // namespace sward::io
