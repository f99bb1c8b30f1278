// The one call into Highway's library. A build for a single instruction set doesn't make it, and needs no library.
#include "scatter/disabled_targets.hpp"
// That has to come first.
#include <hwy/targets.h>

#include "scatter/kernel.hpp"

namespace sward::detail {

std::int64_t targets_of_cpu() { return HWY_SUPPORTED_TARGETS; }

}  // namespace sward::detail
