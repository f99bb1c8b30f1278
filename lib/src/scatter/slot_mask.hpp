#pragma once

#include <algorithm>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "ground/outline.hpp"
#include "scatter/blocks.hpp"
#include "scatter/cell_ground.hpp"
#include "scatter/sowing.hpp"

namespace sward::detail {

/// Which 16 bits of a mask hold the slots of one row in one column of blocks.
constexpr std::uint32_t mask_row(std::uint32_t slots_per_side, std::uint32_t block_x, std::uint32_t row) {
    return block_x * slots_per_side + row;
}

inline constexpr std::uint16_t whole_row = 0xffff;

/// The bits of a block's row that are some columns of the cell, all of which lie in that block.
inline std::uint32_t row_bits(Interval columns) {
    return ((1U << columns.size()) - 1) << (static_cast<std::uint32_t>(columns.begin) % block_side);
}

/// A bit for each slot of a cell, set where the candidate is ruled out before any ground is sampled.
class SlotMask {
public:
    /// Every slot starts open. Areas are tested only on the candidates in `window`, which is counted in slots.
    SlotMask(const Placement& placement, const CellGround& ground, const Window& window,
             std::pmr::memory_resource* memory);

    /// Comes first, if at all. Closes every slot but those whose candidates are in the area, and returns their count.
    std::uint32_t keep_inside(const Area& area);
    /// Closes the slots between rows, and all that are outside the window.
    void keep_sown(const Sowing& sowing);
    void exclude(std::span<const Area> areas);

    std::span<const std::uint16_t> rows() const { return rows_; }
    /// Those of one block, from its first.
    std::span<std::uint16_t> rows_of(Block block) { return rows_in(std::span(rows_), block); }
    std::span<const std::uint16_t> rows_of(Block block) const { return rows_in(std::span(rows_), block); }
    std::uint32_t row(std::uint32_t block_x, std::uint32_t row) const {
        return rows_[mask_row(slots_.side, block_x, row)];
    }
    bool all_closed(Block block) const {
        std::uint16_t always = whole_row;
        for (const std::uint16_t closed : rows_of(block)) always &= closed;
        return always == whole_row;
    }
    /// The bits that aren't set, those past the last column too.
    std::uint32_t open() const;
    std::uint32_t open_in(Block block) const;

private:
    template <class Row>
    std::span<Row> rows_in(std::span<Row> all, Block block) const {
        const std::uint32_t first = block.z * block_side;
        return all.subspan(mask_row(slots_.side, block.x, first), std::min(block_side, slots_.side - first));
    }

    /// Changes the bit of each candidate in the area that isn't `closed` yet, and returns how many there were.
    std::uint32_t mark(const Area& area, bool closed);

    const CellGround& ground_;
    CellKey key_;
    SlotGrid slots_;
    Window window_;
    std::pmr::vector<std::uint16_t> rows_;
    Scanner scanner_;
};

/// Whether a cell needs a mask for these exclusions.
bool any_touches(std::span<const Area> areas, const Rect& cell);

}  // namespace sward::detail
