// A crit-bit tree with bounding rectangles. Keys are in order of size and then along a Z curve, so a subtree is
// compact, and the tree's shape depends only on what it holds.
#include "ground/exclusion_index.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "ground/z_curve.hpp"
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
    IndexKey key;                // only the shared bits count
    int depth = IndexKey::bits;  // the bits that those leaves share
    std::array<std::shared_ptr<Node>, 2> children;
    Rect bounds;
    ExclusionPtr exclusion;  // of a leaf

    bool is_leaf() const { return depth == IndexKey::bits; }
};

namespace {

using Node = ExclusionIndex::Node;
using NodePtr = std::shared_ptr<Node>;

/// A coordinate in 29 bits, at every second place.
std::uint64_t z_curve_bits(double coordinate) {
    constexpr double half_width = 0x1p21;
    return spread_bits(
        static_cast<std::uint32_t>((std::clamp(coordinate, -half_width, half_width - 1) + half_width) * 128));
}

IndexKey key_of(const CheckedExclusion& exclusion) {
    const auto& [min, max] = exclusion.area.bounds();
    const auto size_class = static_cast<std::uint64_t>(std::ilogb(std::max({max.x - min.x, max.z - min.z, 1.0})) / 3);
    return {size_class << 58 | z_curve_bits((min.x + max.x) / 2) << 1 | z_curve_bits((min.z + max.z) / 2),
            exclusion.serial};
}

bool leads_to(const NodePtr& node, const IndexKey& key) {
    return node && node->key.bits_shared_with(key) >= node->depth;
}

void unshare_path(NodePtr& node, const IndexKey& key) {
    if (!leads_to(node, key) || node->is_leaf()) return;
    // Counted through a copy, whose release orders this thread after any that has just let go of the node.
    if (NodePtr(node).use_count() > 2) node = std::make_shared<Node>(*node);
    unshare_path(node->children[key.bit_at(node->depth)], key);
}

void insert(NodePtr& node, NodePtr&& leaf, NodePtr&& parent) noexcept {
    if (!node) {
        node = std::move(leaf);
    } else if (!leads_to(node, leaf->key)) {
        *parent = {leaf->key, node->key.bits_shared_with(leaf->key), {}, enclosing(node->bounds, leaf->bounds), {}};
        const std::size_t side = leaf->key.bit_at(parent->depth);
        parent->children[side] = std::move(leaf);
        parent->children[1 - side] = std::move(node);
        node = std::move(parent);
    } else if (!node->is_leaf()) {
        node->bounds = enclosing(node->bounds, leaf->bounds);
        NodePtr& child = node->children[leaf->key.bit_at(node->depth)];
        insert(child, std::move(leaf), std::move(parent));
    }
}

void erase(NodePtr& node, const IndexKey& key) noexcept {
    if (!leads_to(node, key)) return;
    if (node->is_leaf()) return node.reset();
    auto& [first, second] = node->children;
    erase(node->children[key.bit_at(node->depth)], key);
    if (first && second) {
        node->bounds = enclosing(first->bounds, second->bounds);
    } else {
        node = NodePtr(first ? first : second);
    }
}

bool any_below(const Node* node, const Rect& rect, const ExclusionIndex::Visitor& visit) {
    if (!node || !node->bounds.overlaps(rect)) return false;
    if (node->is_leaf()) return node->exclusion->area.touches(rect) && visit(node->exclusion);
    return any_below(node->children[0].get(), rect, visit) || any_below(node->children[1].get(), rect, visit);
}

bool any_below_one(const Node* a, const Node* b, const Rect& rect, const ExclusionIndex::Visitor& visit) {
    if (a == b) return false;
    const bool apart = !a || !b || !a->bounds.overlaps(rect) || !b->bounds.overlaps(rect) ||
                       a->key.bits_shared_with(b->key) < std::min(a->depth, b->depth);
    if (apart) return any_below(a, rect, visit) || any_below(b, rect, visit);
    if (a->depth > b->depth) std::swap(a, b);
    if (a->is_leaf()) return false;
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

ExclusionIndex::Change ExclusionIndex::prepare(const CheckedExclusion* going, const ExclusionPtr& coming) {
    Change change;
    change.going_ = going;
    if (going) unshare_path(root_, key_of(*going));
    if (!coming) return change;
    change.leaf_ =
        std::make_shared<Node>(Node{.key = key_of(*coming), .bounds = coming->area.bounds(), .exclusion = coming});
    change.parent_ = std::make_shared<Node>();
    unshare_path(root_, change.leaf_->key);
    return change;
}

void ExclusionIndex::apply(Change&& change) noexcept {
    if (change.leaf_) insert(root_, std::move(change.leaf_), std::move(change.parent_));
    if (change.going_) erase(root_, key_of(*change.going_));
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
