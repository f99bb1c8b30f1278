#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "ground/lattice.hpp"
#include "sward/placement.hpp"

namespace sward::detail {

/// A square of slots, counted in blocks from the cell's least corner.
struct Block {
    std::uint32_t x = 0;
    std::uint32_t z = 0;

    /// Its slots in a cell of `side` slots a side; those at the far edges are cut short. With a shift it is a leaf's
    /// square, and counted in those.
    Window slots(std::uint32_t side, std::uint32_t shift = 0) const {
        const auto along = [side, size = block_side << shift](std::uint32_t block) {
            return Interval{static_cast<std::int32_t>(block * size),
                            static_cast<std::int32_t>(std::min((block + 1) * size, side))};
        };
        return {along(x), along(z)};
    }
    Block leaf(std::uint32_t shift) const { return {x >> shift, z >> shift}; }
    bool operator==(const Block&) const = default;
};

inline constexpr std::uint32_t block_slots = block_side * block_side;
inline constexpr std::uint32_t most_blocks_per_side = 128;  // a cell has at most 2^22 slots

constexpr std::uint32_t blocks_per_side(std::uint32_t slots_per_side) {
    return (slots_per_side + block_side - 1) / block_side;
}

/// The even bits of a code of up to 16 bits.
constexpr std::uint32_t even_bits(std::uint32_t code) {
    code &= 0x5555;
    code = (code | code >> 1) & 0x3333;
    code = (code | code >> 2) & 0x0f0f;
    return (code | code >> 4) & 0xff;
}

/// Visits a cell's blocks in Z order, x first. Every node of a quadtree over them is then one run.
template <class Visitor>
void for_each_block(std::uint32_t slots_per_side, Visitor visit) {
    const std::uint32_t side = blocks_per_side(slots_per_side);
    const std::uint32_t padded = std::bit_ceil(side);
    for (std::uint32_t code = 0; code < padded * padded; ++code) {
        const Block block{even_bits(code), even_bits(code >> 1)};
        if (block.x < side && block.z < side) visit(block);
    }
}

/// What grew in one block. Heights are steps above the datum.
struct BlockRun {
    Block block;
    std::uint32_t count = 0;
    std::int32_t lowest = 0;
    std::int32_t highest = 0;
};

/// The blocks in which something grew, in the order of the walk.
using BlockRuns = std::pmr::vector<BlockRun>;

}  // namespace sward::detail
