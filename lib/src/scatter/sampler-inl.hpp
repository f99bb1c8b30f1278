// Finds a vector of candidates in a plane of a tile.
// Included once for each vector target, so it has no guard.

#include "scatter/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sward::detail::HWY_NAMESPACE {

/// The part of a block that can hold candidates. Its values lie in arrays of 16 rows of 16.
struct BlockPart {
    Block block;
    std::uint32_t first_row = 0;  // counted in the cell
    std::uint32_t end_row = 0;
    std::uint32_t first_column = 0;  // counted in the cell, and a multiple of `lanes`
    std::uint32_t end_column = 0;
    bool whole = false;  // every lane is a slot, and every candidate is inside the tile's steps
};

constexpr std::uint32_t slot_in_block(std::uint32_t column, std::uint32_t row) {
    return row % block_side * block_side + column % block_side;
}

/// `Axis::at` for one half of packed positions.
template <int half>
class LaneAxis {
public:
    HWY_INLINE explicit LaneAxis(const Axis& axis)
        : factors_(all(join_halves(axis.slope, axis.trim))),
          bias_(all(axis.bias)),
          base_(all(axis.base)),
          shift_(axis.shift) {}

    HWY_INLINE Lanes at(Lanes position) const {
        // Each lane becomes the step and, above it, the step's high byte.
        constexpr std::uint8_t b = 2 * half;
        alignas(16) static constexpr std::uint8_t order[16] = {b,     b + 1, b + 1, 0x80, b + 4,  b + 5,  b + 5,  0x80,
                                                               b + 8, b + 9, b + 9, 0x80, b + 12, b + 13, b + 13, 0x80};
        const hn::Repartition<std::uint8_t, Ints> bytes;
        const Lanes pair = as_ints(hn::TableLookupBytesOr0(hn::BitCast(bytes, position), hn::LoadDup128(bytes, order)));
        return hn::Add(base_, shift_.with_sign(hn::Add(dot_halves(hn::Xor(pair, all(0x8000)), factors_), bias_)));
    }

private:
    Lanes factors_;
    Lanes bias_;
    Lanes base_;
    RightShift shift_;
};

/// Reads words that all lie in one vector's length of one row: a load and a permute.
struct OneRow {
    Lanes column;
    std::int32_t offset;

    HWY_INLINE Lanes operator()(const std::int32_t* values) const {
        return hn::TableLookupLanes(hn::LoadU(ints, values + offset), hn::IndicesFromVec(ints, column));
    }
};

/// The same, where jitter takes some lanes into the next row.
struct TwoRows {
    OneRow first;
    LaneMask in_second;
    std::int32_t stride;

    HWY_INLINE Lanes operator()(const std::int32_t* values) const {
        return hn::IfThenElse(in_second, first(values + stride), first(values));
    }
};

/// Reads words from anywhere, at several times the cost.
struct Gathered {
    Lanes index;

    HWY_INLINE Lanes operator()(const std::int32_t* values) const { return hn::GatherIndex(ints, values, index); }
};

/// Each lane's word from one of two arrays, the second of which follows the first in one allocation.
template <class Reader>
HWY_INLINE Lanes read_either(const Reader& read, LaneMask from_first, const std::int32_t* first,
                             const std::int32_t* second) {
    if constexpr (std::is_same_v<Reader, Gathered>) {
        return Gathered{hn::Add(read.index, hn::IfThenZeroElse(from_first, all(second - first)))}(first);
    } else {
        return hn::IfThenElse(from_first, read(first), read(second));
    }
}

class Sampler {
public:
    Sampler(const TileHeader& header, const TilePlane& plane, std::pmr::memory_resource* memory)
        : plane_(plane), columns_(memory), rows_(memory) {
        const SlotGrid& grid = header.slots;
        const auto reach = [&](const Axis& axis, Interval steps, std::uint32_t first, std::uint32_t last) {
            const auto index = [&](std::int32_t step) {
                return axis.index_at(std::clamp(step, steps.begin, steps.end - 1));
            };
            return Interval{index(grid.step_of(first, 0)), index(grid.step_of(last, 0xffff)) + 1};
        };
        columns_.resize((grid.side + lanes - 1) / lanes);
        for (std::uint32_t vector = 0; vector < columns_.size(); ++vector) {
            columns_[vector] =
                reach(plane.x, header.steps.x, vector * lanes, std::min((vector + 1) * lanes, grid.side) - 1);
            close_ &= std::cmp_less_equal(columns_[vector].size(), lanes);
        }
        rows_.resize(grid.side);
        for (std::uint32_t row = 0; row < grid.side && close_; ++row) {
            rows_[row] = reach(plane.z, header.steps.z, row, row);
            close_ &= rows_[row].size() <= 2;
        }
    }

    const TilePlane& plane() const { return plane_; }
    /// Whether slots are so small that every vector of them can be read without a gather.
    bool close() const { return close_; }
    /// The words that a block's candidates can read. Only when `close`.
    Window words_under(const BlockPart& part) const {
        return {{columns_[part.first_column / lanes].begin, columns_[(part.end_column - 1) / lanes].end},
                {rows_[part.first_row].begin, rows_[part.end_row - 1].end}};
    }

    /// Calls `stage(slot in block, u, v, reader)` for each vector of a block. `reader(words)` gives each lane's word.
    template <class Stage>
    HWY_INLINE void run(const BlockPart& part, const std::int32_t* positions, const Stage& stage) const {
        const LaneAxis<0> along_x(plane_.x);
        const LaneAxis<1> along_z(plane_.z);
        const auto stride = static_cast<std::int32_t>(plane_.columns);
        const Interval* const first_row = rows_.data() + part.first_row;
        const Interval* const end_row = rows_.data() + part.end_row;
        const bool close = close_;
        for (std::uint32_t column = part.first_column; column < part.end_column; column += lanes) {
            const std::int32_t left = columns_[column / lanes].begin;
            const Lanes lefts = all(left);
            std::uint32_t at = slot_in_block(column, part.first_row);
            for (const Interval* row = first_row; row != end_row; ++row, at += block_side) {
                const Lanes position = hn::Load(ints, positions + at);
                const Lanes u = along_x.at(position);
                const Lanes v = along_z.at(position);
                const Lanes i = hn::ShiftRight<16>(u);
                if (HWY_UNLIKELY(!close)) {
                    stage(at, u, v, Gathered{hn::Add(times(hn::ShiftRight<16>(v), all(stride)), i)});
                    continue;
                }
                const OneRow near{hn::Sub(i, lefts), row->begin * stride + left};
                if (row->size() == 1) {
                    stage(at, u, v, near);
                } else {
                    stage(at, u, v, TwoRows{near, hn::Gt(hn::ShiftRight<16>(v), all(row->begin)), stride});
                }
            }
        }
    }

private:
    TilePlane plane_;
    std::pmr::vector<Interval> columns_;  // the words that each vector of a row of slots can reach
    std::pmr::vector<Interval> rows_;     // and the rows of words that each row of slots can
    bool close_ = true;
};

}  // namespace sward::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
