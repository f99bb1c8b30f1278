// A crit-bit tree with bounding rectangles. Keys are in order of size and then along a Z curve, so a subtree is
// compact, and the tree's shape depends only on what it holds.
#include "ground/exclusion_index.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "support/rectangles.hpp"

namespace sward::detail {
namespace {

struct IndexKey {
    static constexpr int bits = 128;

    std::uint64_t place = 0;
    std::uint64_t serial = 0;

    /// Counted from the most significant.
    std::size_t bit_at(int index) const { return (index < 64 ? place >> (63 - index) : serial >> (127 - index)) & 1; }
    int bits_shared_with(const IndexKey& other) const {
        return place != other.place ? std::countl_zero(place ^ other.place)
                                    : 64 + std::countl_zero(serial ^ other.serial);
    }
};

}  // namespace

struct ExclusionIndex::Node {
    Rect bounds;
    IndexKey key;                // of any leaf below
    int depth = IndexKey::bits;  // the bits that those leaves share
    std::array<std::shared_ptr<const Node>, 2> children;
    ExclusionPtr exclusion;  // of a leaf
};

namespace {

using Node = ExclusionIndex::Node;
using NodePtr = std::shared_ptr<const Node>;

/// A coordinate in 29 bits, at every second place.
std::uint64_t z_curve_bits(double coordinate) {
    constexpr double half_width = 0x1p21;
    auto bits = static_cast<std::uint64_t>((std::clamp(coordinate, -half_width, half_width - 1) + half_width) * 128);
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

IndexKey key_of(const CheckedExclusion& exclusion) {
    const auto& [min, max] = exclusion.area.bounds();
    const auto size_class = static_cast<std::uint64_t>(std::ilogb(std::max({max.x - min.x, max.z - min.z, 1.0})) / 3);
    return {size_class << 58 | z_curve_bits((min.x + max.x) / 2) << 1 | z_curve_bits((min.z + max.z) / 2),
            exclusion.serial};
}

NodePtr parent_of(NodePtr a, NodePtr b, int depth) {
    if (a->key.bit_at(depth) == 1) a.swap(b);
    const Rect bounds = enclosing(a->bounds, b->bounds);
    const IndexKey key = a->key;
    return std::make_shared<const Node>(Node{bounds, key, depth, {std::move(a), std::move(b)}, nullptr});
}

NodePtr inserted(const NodePtr& node, NodePtr leaf) {
    if (!node) return leaf;
    const int shared = node->key.bits_shared_with(leaf->key);
    if (shared < node->depth) return parent_of(node, std::move(leaf), shared);
    if (node->exclusion) return node;
    const std::size_t side = leaf->key.bit_at(node->depth);
    return parent_of(inserted(node->children[side], std::move(leaf)), node->children[1 - side], node->depth);
}

NodePtr erased(const NodePtr& node, const IndexKey& key) {
    if (!node || node->key.bits_shared_with(key) < node->depth) return node;
    if (node->exclusion) return nullptr;
    const std::size_t side = key.bit_at(node->depth);
    NodePtr child = erased(node->children[side], key);
    if (child == node->children[side]) return node;
    return child ? parent_of(std::move(child), node->children[1 - side], node->depth) : node->children[1 - side];
}

bool any_below(const Node* node, const Rect& rect, const ExclusionIndex::Visitor& visit) {
    if (!node || !node->bounds.overlaps(rect)) return false;
    if (node->exclusion) return node->exclusion->area.touches(rect) && visit(node->exclusion);
    return any_below(node->children[0].get(), rect, visit) || any_below(node->children[1].get(), rect, visit);
}

bool any_below_one(const Node* a, const Node* b, const Rect& rect, const ExclusionIndex::Visitor& visit) {
    if (a == b) return false;
    const bool apart = !a || !b || !a->bounds.overlaps(rect) || !b->bounds.overlaps(rect) ||
                       a->key.bits_shared_with(b->key) < std::min(a->depth, b->depth);
    if (apart) return any_below(a, rect, visit) || any_below(b, rect, visit);
    if (a->depth > b->depth) std::swap(a, b);
    if (a->exclusion) return false;
    if (a->depth == b->depth) {
        return any_below_one(a->children[0].get(), b->children[0].get(), rect, visit) ||
               any_below_one(a->children[1].get(), b->children[1].get(), rect, visit);
    }
    const std::size_t side = b->key.bit_at(a->depth);
    return any_below(a->children[1 - side].get(), rect, visit) ||
           any_below_one(a->children[side].get(), b, rect, visit);
}

}  // namespace

bool CheckedExclusion::applies_to(const std::string& type) const {
    return types.empty() || std::find(types.begin(), types.end(), type) != types.end();
}

ExclusionIndex ExclusionIndex::with(const ExclusionPtr& exclusion) const {
    const Node leaf{.bounds = exclusion->area.bounds(), .key = key_of(*exclusion), .exclusion = exclusion};
    return ExclusionIndex(inserted(root_, std::make_shared<const Node>(leaf)));
}

ExclusionIndex ExclusionIndex::without(const CheckedExclusion& exclusion) const {
    return ExclusionIndex(erased(root_, key_of(exclusion)));
}

bool ExclusionIndex::any_touching(const Rect& rect, const Visitor& visit) const {
    return any_below(root_.get(), rect, visit);
}

bool ExclusionIndex::any_different(const ExclusionIndex& other, const Rect& rect, const Visitor& visit) const {
    return any_below_one(root_.get(), other.root_.get(), rect, visit);
}

std::vector<Area> ExclusionIndex::areas(const std::string& type, const Rect& rect) const {
    std::vector<Area> result;
    any_touching(rect, [&](const ExclusionPtr& exclusion) {
        if (exclusion->applies_to(type)) result.push_back(exclusion->area);
        return false;
    });
    return result;
}

}  // namespace sward::detail
