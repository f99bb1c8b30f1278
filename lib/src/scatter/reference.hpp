#pragma once

#include <memory_resource>
#include <vector>

#include "scatter/blocks.hpp"
#include "scatter/cell_ground.hpp"

namespace sward::detail {

/// Scatters a cell one candidate at a time. It tallies what it placed and refused, but not the candidates.
void scatter_reference(const Placement& placement, const CellGround& ground, const ScatterOptions& options,
                       std::pmr::vector<Instance>& instances, BlockRuns& runs, Tally& tally);

}  // namespace sward::detail
