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
    HWY_INLINE explicit LaneAxis(const Axis& axis, std::int32_t first_sample = 0)
        : factors_(all(join_halves(axis.slope, axis.trim))),
          bias_(all(axis.bias)),
          base_(all(axis.base - first_sample * 65536)),
          shift_(axis.shift) {}

    HWY_INLINE Lanes at(Lanes position) const {
        // Each lane becomes the step and, above it, the step's high byte.
        const Lanes pair = pick_bytes<2 * half, 2 * half + 1, 2 * half + 1, no_byte>(position);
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
    std::ptrdiff_t offset;

    HWY_INLINE Lanes operator()(const std::int32_t* values) const {
        return hn::TableLookupLanes(hn::LoadU(ints, values + offset), hn::IndicesFromVec(ints, column));
    }
};

/// The same, where jitter takes some lanes into the next row.
struct TwoRows {
    OneRow first;
    OneRow second;
    LaneMask in_second;

    HWY_INLINE Lanes operator()(const std::int32_t* values) const {
        return hn::IfThenElse(in_second, second(values), first(values));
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

/// Takes a vector of candidates from anywhere in a plane through a stage.
template <class Stage>
HWY_INLINE void gather(const Stage& stage, std::size_t at, Lanes position, const LaneAxis<0>& along_x,
                       const LaneAxis<1>& along_z, Lanes stride) {
    const Lanes u = along_x.at(position);
    const Lanes v = along_z.at(position);
    stage(at, u, v, Gathered{hn::Add(times(hn::ShiftRight<16>(v), stride), hn::ShiftRight<16>(u))});
}

class Sampler {
public:
    /// `starts` holds the least step of a candidate in each column, or row.
    Sampler(const TileHeader& header, const TilePlane& plane, std::span<const std::int32_t> starts,
            std::pmr::memory_resource* memory)
        : plane_(plane), columns_(memory), rows_(header.slots.side, memory) {
        const std::uint32_t side = header.slots.side;
        const std::int32_t jitter = header.slots.step_of(0, 0xffff) - starts[0];
        const auto reach = [&](const Axis& axis, Interval steps, std::uint32_t first, std::uint32_t last) {
            const auto index = [&](std::int32_t step) {
                return axis.index_at(std::clamp(step, steps.begin, steps.end - 1));
            };
            return Interval{index(starts[first]), index(starts[last] + jitter) + 1};
        };
        columns_.resize((side + lanes - 1) / lanes);
        for (std::uint32_t vector = 0; vector < columns_.size(); ++vector) {
            columns_[vector] = reach(plane.x, header.steps.x, vector * lanes, (vector + 1) * lanes - 1);
            close_ &= std::cmp_less_equal(columns_[vector].size(), lanes);
        }
        if (!close_) return;
        const Axis z = plane.z;
        const Interval steps = header.steps.z;
        const auto stride = static_cast<std::int32_t>(plane.columns);
        Row* const rows = rows_.data();
        std::int32_t most = 0;
        for (std::uint32_t row = 0; row < side; ++row) {
            const Interval words = reach(z, steps, row, row);
            rows[row] = {words.begin * stride, (words.end - 1) * stride, words.begin << 16 | 0xffff};
            most = std::max(most, words.size());
        }
        close_ = most <= 2;
    }

    const TilePlane& plane() const { return plane_; }

    /// Whether each word that a block's candidates can read has these values in some of its bits. False if that would
    /// take long to find out.
    bool all_under(const BlockPart& part, const std::int32_t* values, std::int32_t bits, std::int32_t wanted) const {
        if (!close_) return false;
        const std::int32_t end = columns_[(part.end_column - 1) / lanes].end;
        const std::int32_t last_row = rows_[part.end_row - 1].second;
        for (std::int32_t column = columns_[part.first_column / lanes].begin; column < end; column += lanes) {
            const Lanes tested = hn::IfThenElseZero(hn::Lt(hn::Iota(ints, 0), all(end - column)), all(bits));
            Lanes differences = hn::Zero(ints);
            for (std::ptrdiff_t row = rows_[part.first_row].first; row <= last_row; row += plane_.columns)
                differences = hn::Or(differences, hn::Xor(hn::LoadU(ints, values + row + column), all(wanted)));
            if (!hn::AllTrue(ints, hn::Eq(hn::And(differences, tested), hn::Zero(ints)))) return false;
        }
        return true;
    }
    /// One of those words.
    std::int32_t one_under(const BlockPart& part, const std::int32_t* values) const {
        return close_ ? values[rows_[part.first_row].first + columns_[part.first_column / lanes].begin] : 0;
    }

    /// Calls `stage(slot in block, u, v, reader)` for each vector of a block. `reader(words)` gives each lane's word.
    /// Only the fractions of `u` and `v` are sure to be the plane's own, unless the stage `needs_indices`.
    template <class Stage>
    HWY_INLINE void run(const BlockPart& part, const std::int32_t* positions, const Stage stage) const {
        const LaneAxis<1> along_z(plane_.z);
        const Row* const first_row = rows_.data() + part.first_row;
        const Row* const end_row = rows_.data() + part.end_row;
        for (std::uint32_t column = part.first_column; column < part.end_column; column += lanes) {
            std::size_t at = slot_in_block(column, part.first_row);
            if (HWY_UNLIKELY(!close_)) {
                const LaneAxis<0> along_x(plane_.x);
                const Lanes stride = all(plane_.columns);
                for (const Row* row = first_row; row != end_row; ++row, at += block_side)
                    gather(stage, at, hn::Load(ints, positions + at), along_x, along_z, stride);
                continue;
            }
            const std::ptrdiff_t left = columns_[column / lanes].begin;
            const LaneAxis<0> along_x(plane_.x, static_cast<std::int32_t>(left));
            for (const Row* row = first_row; row != end_row; ++row, at += block_side) {
                const Lanes position = hn::Load(ints, positions + at);
                const Lanes from_left = along_x.at(position);
                const Lanes u = Stage::needs_indices ? hn::Add(from_left, all(left << 16)) : from_left;
                const Lanes v = along_z.at(position);
                const OneRow near{hn::ShiftRight<16>(from_left), row->first + left};
                // To read one word from both rows costs less than a branch.
                if (Stage::reads > 1 && row->first == row->second) {
                    stage(at, u, v, near);
                } else {
                    stage(at, u, v, TwoRows{near, {near.column, row->second + left}, hn::Gt(v, all(row->last_v))});
                }
            }
        }
    }

private:
    /// The rows of words that a row of slots can reach. They may be the same.
    struct Row {
        std::int32_t first;  // where they start
        std::int32_t second;
        std::int32_t last_v;  // in the first
    };

    TilePlane plane_;
    std::pmr::vector<Interval> columns_;  // the words that each vector of a row of slots can reach
    std::pmr::vector<Row> rows_;
    bool close_ = true;  // slots are so small that every vector of them can be read without a gather
};

}  // namespace sward::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
