#include "plant/rooting.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "plant/vectors.hpp"

namespace sward::io {
namespace {

glm::vec3 foot_of(const Extent& extent) {
    return {(extent.low.x + extent.high.x) / 2, extent.low.y, (extent.low.z + extent.high.z) / 2};
}

/// What takes a level to the first, if it stands apart from it.
glm::vec3 way_back(const MeshLevel& level, const Extent& first) {
    const glm::vec3 way = foot_of(first) - foot_of(extent_of(level));
    const bool apart = std::hypot(way.x, way.z) > std::max(0.6F * first.width(), 0.15F * first.height()) ||
                       std::abs(way.y) > std::max(first.height(), first.width());
    return apart ? way : glm::vec3(0);
}

bool overlap_in_plan(const Extent& a, const Extent& b) {
    // Leaves of neighbours may touch, so it is their inner halves that count.
    const glm::vec3 between = glm::abs(foot_of(a) - foot_of(b));
    const glm::vec3 reach = (a.high - a.low + b.high - b.low) / 4.0F + 0.1F * std::max(a.width(), b.width());
    return between.x <= reach.x && between.z <= reach.z;
}

}  // namespace

void Extent::add(const glm::vec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
}

void Extent::add(const MeshPart& part) {
    for (const MeshVertex& vertex : part.vertices) add(to_glm(vertex.position));
}

float Extent::width() const { return std::max(high.x - low.x, high.z - low.z); }

Extent extent_of(const MeshLevel& level) {
    Extent extent;
    for (const MeshPart& part : level.parts) extent.add(part);
    return extent;
}

glm::vec3 base_of(const MeshLevel& level) {
    const Extent whole = extent_of(level);
    Extent lowest;
    for (const MeshPart& part : level.parts) {
        for (const MeshVertex& vertex : part.vertices) {
            if (vertex.position.y <= whole.low.y + 0.05F * whole.height()) lowest.add(to_glm(vertex.position));
        }
    }
    return foot_of(lowest);
}

bool stands_away(const MeshLevel& level) {
    const Extent extent = extent_of(level);
    const float size = std::max(extent.height(), extent.width());
    const glm::vec3 nearest = glm::clamp(glm::vec3(0), extent.low, extent.high);
    // Stems are often sunk a little on purpose.
    const bool buried = -extent.low.y > std::max(0.4F * extent.height(), 0.1F * size);
    return std::hypot(nearest.x, nearest.z) > 0.15F * size || extent.low.y > 0.2F * size || buried;
}

bool hangs_from_corner(const MeshLevel& level) {
    const Extent extent = extent_of(level);
    return std::hypot(extent.low.x, extent.low.z) < 0.01F * extent.width();
}

bool levels_stand_apart(std::span<const MeshLevel> levels) {
    const Extent first = extent_of(levels.front());
    return std::ranges::any_of(levels, [&](const MeshLevel& level) { return way_back(level, first) != glm::vec3(0); });
}

void move_root(std::span<MeshLevel> levels, const glm::vec3& root) {
    const Extent first = extent_of(levels.front());
    for (MeshLevel& level : levels) {
        const glm::vec3 shift = way_back(level, first) - root;
        for (MeshPart& part : level.parts) {
            for (MeshVertex& vertex : part.vertices) vertex.position = from_glm(to_glm(vertex.position) + shift);
        }
    }
}

bool are_side_by_side(std::span<const Extent> plants) {
    if (plants.size() < 2) return false;
    Extent all;
    for (const Extent& plant : plants) {
        all.add(plant.low);
        all.add(plant.high);
    }
    // The blades of one tuft may be nodes too, but stand closer together than they are tall.
    if (all.width() < 1.2F * all.height()) return false;
    for (auto plant = plants.begin(); plant != plants.end(); ++plant) {
        if (plant->low.y > all.low.y + 0.3F * all.height()) return false;
        if (std::any_of(plants.begin(), plant, [&](const Extent& other) { return overlap_in_plan(*plant, other); }))
            return false;
    }
    return true;
}

}  // namespace sward::io
