#pragma once

#include <memory_resource>
#include <vector>

#include "scatter/blocks.hpp"
#include "scatter/cell_ground.hpp"
#include "scatter/slot_mask.hpp"

namespace sward::detail {

/// Scatters a cell one candidate at a time. `excluded`, which may be null, stands for the options' exclusions. Without
/// a tally in the options, `tally` leaves those candidates out.
void scatter_reference(const Placement& placement, const CellGround& ground, const ScatterOptions& options,
                       const SlotMask* excluded, std::pmr::vector<Instance>& instances, BlockRuns& runs, Tally& tally);

}  // namespace sward::detail
