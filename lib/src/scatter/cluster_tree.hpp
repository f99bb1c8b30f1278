#pragma once

#include <span>

#include "scatter/blocks.hpp"
#include "sward/patch.hpp"

namespace sward::detail {

/// The box around some steps of a cell, between two heights in steps.
Box3f box_of(const PatchFrame& frame, const Window& steps, std::int32_t lowest, std::int32_t highest);

/// Joins the runs of a thin patch into the largest squares of which none holds more than a block can. Returns the
/// `Patch::leaf_shift`; each run's block is then counted in those squares.
std::uint32_t join_into_leaves(std::uint32_t slots_per_side, BlockRuns& runs);

/// A quadtree over the squares in which something grew, root first.
void build_cluster_tree(const PatchFrame& frame, std::span<const BlockRun> runs, std::uint32_t leaf_shift,
                        std::pmr::vector<Cluster>& tree);

}  // namespace sward::detail
