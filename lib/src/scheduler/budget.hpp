#pragma once

#include "scheduler/state.hpp"

namespace sward::detail {

/// Decides which cells go without under `memory_budget_mb`, and tells the build queue its limits.
///
/// What stays is the longest run of cells, nearest first, whose patches fit in the budget less a reserve. A patch's
/// size is only known once it is built, and the reserve is where that happens, and where replacements wait. The
/// outcome depends on sizes and distances alone, so it is the same in whatever order builds finish.
void balance(State& state);

}  // namespace sward::detail
