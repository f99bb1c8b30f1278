#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/rectangles.hpp"

namespace sward::detail {

/// The boxes of a mesh's faces, sorted along a Z curve over the ground plan, and each four joined into a parent.
class FaceTree {
public:
    struct Leaf {
        Box3f box;
        std::uint32_t face = 0;
    };

    FaceTree() = default;
    /// There must be at least one.
    explicit FaceTree(const std::vector<Leaf>& leaves);

    /// Calls `leaf(face, box)` for each face whose box touches a closed rectangle. A node that lies inside it is first
    /// offered to `whole(box, faces)`, which returns whether that has dealt with them all.
    template <class LeafVisitor, class NodeVisitor>
    void visit(const Rect& rect, LeafVisitor leaf, NodeVisitor whole) const {
        descend(rect, levels_.size() - 1, 0, leaf, whole);
    }

private:
    static constexpr std::size_t level_bits = 2;

    template <class LeafVisitor, class NodeVisitor>
    void descend(const Rect& rect, std::size_t level, std::size_t first, LeafVisitor& leaf, NodeVisitor& whole) const {
        const std::vector<Box3f>& boxes = levels_[level];
        for (std::size_t at = first, end = std::min(first + (1U << level_bits), boxes.size()); at < end; ++at) {
            const auto& [min, max] = boxes[at];
            if (!(min.x <= rect.max.x && max.x >= rect.min.x && min.z <= rect.max.z && max.z >= rect.min.z)) continue;
            if (min.x >= rect.min.x && max.x <= rect.max.x && min.z >= rect.min.z && max.z <= rect.max.z) {
                const std::size_t shift = level * level_bits;
                if (whole(boxes[at], std::min((at + 1) << shift, faces_.size()) - (at << shift))) continue;
            }
            if (level == 0) {
                leaf(faces_[at], boxes[at]);
            } else {
                descend(rect, level - 1, at << level_bits, leaf, whole);
            }
        }
    }

    std::vector<std::uint32_t> faces_;
    std::vector<std::vector<Box3f>> levels_;  // the faces' own first, and the root last
};

}  // namespace sward::detail
