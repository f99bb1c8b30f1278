#include "ground/face_tree.hpp"

#include <utility>

#include "ground/z_curve.hpp"

namespace sward::detail {

FaceTree::FaceTree(const std::vector<Leaf>& leaves) {
    Box3f all = leaves.front().box;
    for (const Leaf& leaf : leaves) all = enclosing(all, leaf.box);
    const double per_unit = 65535 / std::max(double{all.max.x} - all.min.x, double{all.max.z} - all.min.z);
    const auto place = [per_unit](double from, double to, double least) {
        return spread_bits(static_cast<std::uint32_t>(((from + to) / 2 - least) * per_unit));
    };
    std::vector<std::uint64_t> order;
    order.reserve(leaves.size());
    for (const auto& [box, face] : leaves) {
        const std::uint64_t code = place(box.min.x, box.max.x, all.min.x) | place(box.min.z, box.max.z, all.min.z) << 1;
        order.push_back(code << 32 | order.size());
    }
    std::ranges::sort(order);

    std::vector<Box3f> level;
    level.reserve(leaves.size());
    faces_.reserve(leaves.size());
    for (const std::uint64_t key : order) {
        const Leaf& leaf = leaves[key & 0xffffffff];
        level.push_back(leaf.box);
        faces_.push_back(leaf.face);
    }
    while (level.size() > 1) {
        std::vector<Box3f> parents(((level.size() - 1) >> level_bits) + 1);
        for (std::size_t at = 0; at < level.size(); ++at) {
            Box3f& parent = parents[at >> level_bits];
            parent = at % (1U << level_bits) == 0 ? level[at] : enclosing(parent, level[at]);
        }
        levels_.push_back(std::exchange(level, std::move(parents)));
    }
    levels_.push_back(std::move(level));
}

}  // namespace sward::detail
