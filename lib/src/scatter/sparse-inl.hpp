// The SIMD scatter of a cell in which few slots are open: a thin patch, or a query's shape. It packs the open ones of
// several blocks into full vectors, and samples the ground for those alone.
// Included once for each vector target, so it has no guard.

#include "scatter/weight-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sward::detail::HWY_NAMESPACE {

inline void sift(const SiftJob& job) {
    const CellKey key = job.key;
    const Lanes salt = all(key.salt);
    const Lanes next_row = all(job.slots_per_side * key.stride);
    const Lanes last_rank = all(job.rank_threshold - 1);
    const Lanes last_density = all(job.density_threshold - 1);
    const Lanes across = times(hn::Iota(ints, 0), all(key.stride));
    // A few rows go through each step together: a CPU can't overlap one long chain of operations with the next.
    constexpr std::size_t together = 4;
    const std::size_t rows = job.rows.size();
    std::uint16_t closed[block_side / lanes][block_side] = {};
    for (std::uint32_t column = 0, end = job.columns; column < end; column += lanes) {
        Lanes walk = hn::Add(all(key.start + (job.first_slot + column) * key.stride), across);
        for (std::size_t row = 0; row < rows; row += together) {
            Lanes first[together];
            Lanes traits[together];
            for (Lanes& one : first) {
                one = mix32(walk);
                walk = hn::Add(walk, next_row);
            }
            for (std::size_t k = 0; k < together; ++k) traits[k] = traits_seed(jitter_hash(salt, first[k]));
            for (std::size_t k = 0; k < together; ++k) {
                const LaneMask refused = hn::Or(hn::Gt(draw(traits[k], Stream::rank), last_rank),
                                                hn::Gt(density_draw(first[k]), last_density));
                closed[column / lanes][row + k] = static_cast<std::uint16_t>(bits_of(refused));
            }
        }
    }
    for (std::uint32_t vector = 1; vector < block_side / lanes; ++vector) {
        for (std::size_t row = 0; row < block_side; ++row) {
            closed[0][row] |= static_cast<std::uint16_t>(closed[vector][row] << vector * lanes);
        }
    }
    const std::span<std::uint16_t> out = job.rows;
    const std::uint16_t ruled_out = job.ruled_out;
    for (std::size_t row = 0; row < rows; ++row) out[row] |= closed[0][row] | ruled_out;
}

/// `SlotGrid::edge`, with no division.
class LaneEdges {
public:
    HWY_INLINE explicit LaneEdges(std::uint32_t side) : side_(all(side)), inverse_(all(UINT32_MAX / side + 1)) {}

    HWY_INLINE Lanes at(Lanes index) const {
        // The inverse is rounded up by so little that this is the edge, or the step before it.
        const Lanes near = shift_down<16>(times(index, inverse_));
        return hn::Sub(near, hn::VecFromMask(ints, hn::Lt(times(near, side_), hn::ShiftLeft<16>(index))));
    }

private:
    Lanes side_;
    Lanes inverse_;
};

class SparseScatter {
public:
    SparseScatter(const KernelJob& job, const SlotMask& mask, std::uint32_t open)
        : job_(job),
          mask_(mask),
          header_(job.tile.header()),
          posts_(job.tile.plane(0)),
          triangles_(job.memory),
          out_(job.instances) {
        by_triangles_ = header_.triangulation != Triangulation::bilinear && 2 * posts_.columns * posts_.rows < open &&
                        triangles_.prepare(header_, posts_, job.tile.values(posts_));
    }

    std::size_t run() {
        for_each_block(header_.slots.side, [&](Block block) {
            collect(block);
            if (count_ >= batch) scatter_batch();
        });
        scatter_batch();
        return static_cast<std::size_t>(out_ - job_.instances);
    }

private:
    static constexpr std::uint32_t batch = 256;
    /// The last block may fill a batch to the brim, and then a whole vector is stored.
    static constexpr std::uint32_t room = batch + block_slots + 2 * block_side;

    /// A block's candidates in the batch.
    struct Part {
        std::uint16_t x;
        std::uint16_t z;
        std::uint32_t end;
    };

    /// Adds each open slot's column | row << 16.
    HWY_NOINLINE void collect(Block block) {
        if (mask_.all_closed(block)) return;
        const Lanes next_row = all(1 << 16);
        Lanes corner = all((block.x | block.z << 16) * block_side);
        std::int32_t* next = position_ + count_;
        for (const std::uint32_t closed : mask_.rows_of(block)) {
            for (std::uint32_t column = 0; column < block_side; column += lanes) {
                const std::uint32_t bits = ~closed >> column & ((1U << lanes) - 1);
                hn::StoreU(hn::Add(hn::Add(corner, all(column)), lanes_in(bits)), ints, next);
                next += hwy::PopCount(bits);
            }
            corner = hn::Add(corner, next_row);
        }
        count_ = static_cast<std::uint32_t>(next - position_);
        parts_[part_count_++] = {static_cast<std::uint16_t>(block.x), static_cast<std::uint16_t>(block.z), count_};
    }

    void scatter_batch() {
        if (count_ == 0) return;
        // Parts start anywhere, so the last one reads up to a vector past its end.
        for (std::int32_t* values : {position_, draw_, traits_, weight_, height_, gradient_, faults_})
            hn::StoreU(hn::Zero(ints), ints, values + count_);
        draw_candidates();
        for (std::uint32_t index = 1; index < header_.plane_count; ++index) {
            const TilePlane plane = job_.tile.plane(index);
            if (index == 1 && header_.base_weight == 0 && plane.sign > 0) {
                sample(plane, LayerStage<true>{job_.tile.values(plane), plane.sign, weight_});
                continue;
            }
            if (index == 1) std::fill_n(weight_, count_, header_.base_weight);
            sample(plane, LayerStage<false>{job_.tile.values(plane), plane.sign, weight_});
        }
        const GroundOut out{height_, gradient_, faults_};
        if (!by_triangles_) {
            sample(posts_,
                   AnyGround{header_, job_.tile.values(posts_), static_cast<std::int32_t>(posts_.columns), out});
        } else if (header_.triangulation >= Triangulation::alternating) {
            sample(posts_, triangles_.stage<true>(out));
        } else {
            sample(posts_, triangles_.stage<false>(out));
        }
        if (header_.plane_count == 1) {
            place<true>();
        } else {
            place<false>();
        }
        count_ = 0;
        part_count_ = 0;
    }

    /// A candidate that isn't this tile's is moved to where the planes can be read, with a draw that can't pass.
    HWY_NOINLINE void draw_candidates() {
        const Lanes salt = all(header_.key.salt);
        const auto span = hn::Set(halves, static_cast<std::uint16_t>(header_.slots.span));
        const Window& steps = header_.steps;
        const auto least = as_halves(all(join_halves(steps.x.begin, steps.z.begin)));
        const auto most = as_halves(all(join_halves(steps.x.end - 1, steps.z.end - 1)));
        const LaneEdges edges(header_.slots.side);
        const Lanes margins = all(header_.slots.margin * 0x10001);
        const Lanes to_index = all(join_halves(1, static_cast<std::int32_t>(header_.slots.side)));
        const Lanes start = all(header_.key.start);
        const Lanes stride = all(header_.key.stride);
        const std::uint32_t end = count_;
        for (std::uint32_t at = 0; at < end; at += lanes) {
            const Lanes slot = hn::Load(ints, position_ + at);
            const Lanes corner = join_halves(edges.at(hn::And(slot, all(0xffff))), edges.at(shift_down<16>(slot)));
            hn::Store(hn::Add(corner, margins), ints, position_ + at);
            hn::Store(hn::Add(start, times(dot_halves(slot, to_index), stride)), ints, draw_ + at);
        }
        for (std::uint32_t at = 0; at < end; at += lanes) {
            const Lanes first = mix32(hn::Load(ints, draw_ + at));
            const Lanes second = jitter_hash(salt, first);
            const Lanes position =
                hn::Add(hn::Load(ints, position_ + at), as_ints(hn::MulHigh(as_halves(second), span)));
            const Lanes clipped = as_ints(hn::Min(hn::Max(as_halves(position), least), most));
            hn::Store(clipped, ints, position_ + at);
            hn::Store(hn::IfThenElse(hn::Eq(position, clipped), density_draw(first), all(INT32_MAX)), ints, draw_ + at);
            hn::Store(traits_seed(second), ints, traits_ + at);
        }
    }

    template <class Stage>
    HWY_NOINLINE void sample(const TilePlane& plane, const Stage stage) const {
        const LaneAxis<0> along_x(plane.x);
        const LaneAxis<1> along_z(plane.z);
        const Lanes stride = all(plane.columns);
        for (std::size_t at = 0, end = count_; at < end; at += lanes)
            gather(stage, at, hn::Load(ints, position_ + at), along_x, along_z, stride);
    }

    template <bool even>
    HWY_NOINLINE void place() {
        const LaneCurve curve(header_.curve);
        const Lanes even_weight = all(std::max(header_.base_weight, 0));
        const Lanes even_threshold = all(header_.curve.threshold(header_.base_weight));
        const Lanes below = all(header_.altitudes.begin - 1);
        const Lanes above = all(header_.altitudes.end);
        const Lanes lane = hn::Iota(ints, 0);
        Instance* out = out_;
        std::uint32_t at = 0;
        for (const Part part : std::span(parts_, part_count_)) {
            const Instance* first = out;
            Lanes lowest = above;
            Lanes highest = below;
            for (; at < part.end; at += lanes) {
                const Lanes weight = even ? even_weight : hn::Max(hn::LoadU(ints, weight_ + at), hn::Zero(ints));
                const Lanes packed_height = hn::LoadU(ints, height_ + at);
                const Lanes height = hn::ShiftRight<4>(packed_height);
                const LaneMask sound = hn::And(hn::Eq(hn::LoadU(ints, faults_ + at), hn::Zero(ints)),
                                               hn::And(hn::Gt(height, below), hn::Gt(above, height)));
                const LaneMask lucky =
                    hn::Lt(hn::LoadU(ints, draw_ + at), even ? even_threshold : curve.threshold(weight));
                const LaneMask keep = hn::And(hn::And(sound, lucky), hn::Lt(lane, all(part.end - at)));
                lowest = hn::Min(lowest, hn::IfThenElse(keep, height, above));
                highest = hn::Max(highest, hn::IfThenElse(keep, height, below));
                out += store_kept(keep, hn::LoadU(ints, position_ + at), packed_height, hn::LoadU(ints, gradient_ + at),
                                  hn::Or(hn::LoadU(ints, traits_ + at), hn::ShiftRight<8>(weight)), out);
            }
            at = part.end;
            if (out == first) continue;
            job_.runs->push_back({{part.x, part.z},
                                  static_cast<std::uint32_t>(out - first),
                                  hn::GetLane(hn::MinOfLanes(ints, lowest)),
                                  hn::GetLane(hn::MaxOfLanes(ints, highest))});
        }
        out_ = out;
    }

    alignas(64) std::int32_t position_[room];
    alignas(64) std::int32_t draw_[room];
    alignas(64) std::int32_t traits_[room];
    alignas(64) std::int32_t weight_[room];
    alignas(64) std::int32_t height_[room];
    alignas(64) std::int32_t gradient_[room];
    alignas(64) std::int32_t faults_[room];
    Part parts_[batch];
    std::uint32_t count_ = 0;
    std::uint32_t part_count_ = 0;

    const KernelJob& job_;
    const SlotMask& mask_;
    const TileHeader header_;
    const TilePlane posts_;
    Triangles triangles_;
    bool by_triangles_ = false;
    Instance* out_;
};

inline std::size_t scatter_open(const KernelJob& job, const SlotMask& mask, std::uint32_t open) {
    return SparseScatter(job, mask, open).run();
}

}  // namespace sward::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
