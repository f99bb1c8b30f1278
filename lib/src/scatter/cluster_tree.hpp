#pragma once

#include <span>

#include "scatter/blocks.hpp"
#include "sward/patch.hpp"

namespace sward::detail {

/// The box around some steps of a cell, between two heights in steps.
Box3f box_of(const PatchFrame& frame, const Window& steps, std::int32_t lowest, std::int32_t highest);

/// A quadtree over the blocks in which something grew, root first.
void build_cluster_tree(const PatchFrame& frame, std::span<const BlockRun> runs, std::pmr::vector<Cluster>& tree);

}  // namespace sward::detail
