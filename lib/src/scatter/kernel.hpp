#pragma once

#include <cstddef>
#include <memory_resource>

#include "scatter/blocks.hpp"
#include "scatter/tile.hpp"

namespace sward::detail {

/// A kernel stores whole vectors, so it may write this many instances past the last one that it placed.
inline constexpr std::size_t kernel_overrun = block_side;

struct KernelJob {
    TileView tile;
    Instance* instances = nullptr;
    BlockRuns* runs = nullptr;
    Tally* tally = nullptr;  // if given: what was placed, and every refusal but `no_surface`
    std::pmr::memory_resource* memory = nullptr;
};

/// Scatters a ground tile and returns the count.
using Kernel = std::size_t (*)(const KernelJob& job);

/// For an element of `simd_targets()`, or the best one. Null on a CPU without any.
Kernel kernel_for(const SimdTarget* target);

}  // namespace sward::detail
