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
    /// A mesh's, in place of the tile's first plane.
    std::span<const TileFace> faces;
    bool weighted_faces = false;
    bool altitude_matters = true;  // false if every height of the tile is allowed
};

/// Some rows of one block, whose candidates are tested on their draws alone.
struct SiftJob {
    CellKey key;
    std::uint32_t slots_per_side = 0;
    std::uint32_t first_slot = 0;  // of the first row, in the block's first column
    std::uint32_t columns = 0;     // from there
    std::uint32_t rank_threshold = 0;
    std::uint32_t density_threshold = 0;
    std::uint16_t ruled_out = 0;    // bits to set in every row, which has to hold those past `columns`
    std::span<std::uint16_t> rows;  // of the mask
};

/// Sets the bit of each candidate that has a draw at or above its threshold.
using Sift = void (*)(const SiftJob& job);

/// The routines of one instruction set.
struct Kernel {
    /// Scatters a ground tile and returns the count.
    std::size_t (*scatter)(const KernelJob& job) = nullptr;
    /// The same, at the cost of the `open` slots of a mask alone, which stands for the tile's. The bits past the last
    /// column must be set, it keeps no tally, and it takes no mesh.
    std::size_t (*scatter_open)(const KernelJob& job, const SlotMask& mask, std::uint32_t open) = nullptr;
    Sift sift = nullptr;
};

/// kernel.cpp specialises it for each of Highway's targets that it is compiled for.
template <std::int64_t target>
Kernel kernel_of() {
    return {};
}

/// Highway's bits for the instruction sets that this CPU runs.
std::int64_t targets_of_cpu();

/// For an element of `simd_targets()`, or the best one. Null on a CPU without any.
const Kernel* kernel_for(const SimdTarget* target);

}  // namespace sward::detail
