#include "scatter/cluster_tree.hpp"

#include <algorithm>
#include <array>

#include "scatter/arithmetic.hpp"
#include "support/rectangles.hpp"

namespace sward::detail {
namespace {

constexpr std::size_t most_levels = 8;           // 2,048 slots a side are 2^7 blocks
constexpr std::uint32_t largest_leaf_shift = 4;  // so that a slot's place in its leaf is two bytes

/// How many levels up two blocks first share a node.
std::size_t meeting_level(Block a, Block b) {
    return static_cast<std::size_t>(std::bit_width((a.x ^ b.x) | (a.z ^ b.z)));
}

}  // namespace

Box3f box_of(const PatchFrame& frame, const Window& steps, std::int32_t lowest, std::int32_t highest) {
    const auto plan = [&](std::int32_t step) { return static_cast<float>(step * (frame.cell_size / steps_per_cell)); };
    const auto height = [](std::int32_t step) { return static_cast<float>(step) / steps_per_metre; };
    return {{plan(steps.x.begin), height(lowest), plan(steps.z.begin)},
            {plan(steps.x.end), height(highest), plan(steps.z.end)}};
}

std::uint32_t join_into_leaves(std::uint32_t slots_per_side, BlockRuns& runs) {
    const auto parents_fit = [&runs] {
        std::uint32_t count = 0;
        for (std::size_t index = 0; index < runs.size() && count <= block_slots; ++index) {
            const bool sibling = index > 0 && runs[index].block.leaf(1) == runs[index - 1].block.leaf(1);
            count = runs[index].count + (sibling ? count : 0);
        }
        return count <= block_slots;
    };
    std::uint32_t shift = 0;
    for (; shift < largest_leaf_shift && block_side << shift < slots_per_side && parents_fit(); ++shift) {
        std::size_t parents = 0;
        for (BlockRun run : runs) {
            run.block = run.block.leaf(1);
            if (parents > 0 && runs[parents - 1].block == run.block) {
                const BlockRun& before = runs[--parents];
                run = {run.block, before.count + run.count, std::min(before.lowest, run.lowest),
                       std::max(before.highest, run.highest)};
            }
            runs[parents++] = run;
        }
        runs.resize(parents);
    }
    return shift;
}

void build_cluster_tree(const PatchFrame& frame, std::span<const BlockRun> runs, std::uint32_t leaf_shift,
                        std::pmr::vector<Cluster>& tree) {
    tree.clear();
    if (runs.empty()) return;

    // A run opens a new node on every level below the one where it meets the run before it. Leaves are level 0.
    const std::size_t top = meeting_level(runs.front().block, runs.back().block);
    const auto opened_by = [&](std::size_t run) {
        return run == 0 ? top + 1 : meeting_level(runs[run - 1].block, runs[run].block);
    };
    std::array<std::uint32_t, most_levels> nodes{};
    for (std::size_t run = 0; run < runs.size(); ++run) {
        for (std::size_t level = 0; level < opened_by(run); ++level) ++nodes[level];
    }
    std::array<std::uint32_t, most_levels> next{};
    for (std::size_t level = top; level-- > 0;) next[level] = next[level + 1] + nodes[level + 1];
    const std::uint32_t first_leaf = next[0];
    tree.resize(first_leaf + nodes[0]);

    const SlotGrid grid{frame.slots_per_side};
    std::uint32_t first = 0;
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const BlockRun& run = runs[index];
        const Box3f bounds =
            box_of(frame, grid.steps_of(run.block.slots(grid.side, leaf_shift)), run.lowest, run.highest);
        for (std::size_t level = opened_by(index); level-- > 0;) {
            if (level < top) ++tree[next[level + 1] - 1].children;
            tree[next[level]++] = {bounds, first, level == 0 ? run.count : 0, level == 0 ? 0 : next[level - 1], 0};
        }
        first += run.count;
    }
    for (std::uint32_t index = first_leaf; index-- > 0;) {
        Cluster& node = tree[index];
        for (const Cluster& child : std::span(tree).subspan(node.first_child, node.children)) {
            node.bounds = enclosing(node.bounds, child.bounds);
            node.count += child.count;
        }
    }
}

}  // namespace sward::detail
