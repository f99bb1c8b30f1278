// The kernel's ground stage for a mesh. It draws each face over the candidates in its box, and keeps the highest, as a
// rasteriser would: a face's numbers are then the same in every lane, and nothing is gathered.
// Included once for each vector target, after the other stages, so it has no guard.

#include "scatter/face_bins.hpp"

HWY_BEFORE_NAMESPACE();
namespace sward::detail::HWY_NAMESPACE {

/// `Ramp::at`.
class LaneRamp {
public:
    HWY_INLINE explicit LaneRamp(const Ramp& ramp)
        : gradient_(all(ramp.gradient.bits)),
          base_(all(ramp.base)),
          low_(all(ramp.low)),
          high_(all(ramp.high)),
          shift_(ramp.shift) {}

    HWY_INLINE Lanes at(Lanes pq) const {
        return hn::Min(hn::Max(hn::Add(base_, shift_.with_sign(dot_halves(pq, gradient_))), low_), high_);
    }

private:
    Lanes gradient_;
    Lanes base_;
    Lanes low_;
    Lanes high_;
    RightShift shift_;
};

class FaceStage {
public:
    struct Out {
        GroundOut ground;
        std::int32_t* adds;  // these two only if the faces are weighted
        std::int32_t* takes;
    };

    FaceStage(const TileHeader& header, std::span<const TileFace> faces) : grid_(header.slots), faces_(faces) {
        std::vector<std::int32_t> edges(blocks_per_side(grid_.side) + 1);
        for (std::uint32_t block = 0; block < edges.size(); ++block)
            edges[block] = grid_.edge(std::min(block * block_side, grid_.side));
        bins_ = *FaceBins::of(faces, edges, edges);
        constants_.reserve(faces.size());
        for (const TileFace& face : faces) {
            const Instance packed = pack(0, {0, face.dx, face.dz}, 0, 0);
            constants_.push_back(
                {packed.height, packed.gradient, header.slopes.allow(face.dx, face.dz) ? 0 : fault_slope_left});
        }
    }

    std::span<const std::uint32_t> faces_in(Block block) const {
        return bins_.in(block.z * blocks_per_side(grid_.side) + block.x);
    }

    template <bool weighted>
    HWY_NOINLINE void run(const BlockPart part, const std::int32_t* positions, const Out out) const {
        std::fill_n(out.ground.height, block_slots, INT32_MIN);
        std::fill_n(out.ground.faults, block_slots, fault_no_surface);
        std::fill_n(out.ground.gradient, block_slots, 0);
        if constexpr (weighted) {
            std::fill_n(out.adds, block_slots, 0);
            std::fill_n(out.takes, block_slots, 0);
        }
        const Window wanted{{static_cast<std::int32_t>(part.first_column), static_cast<std::int32_t>(part.end_column)},
                            {static_cast<std::int32_t>(part.first_row), static_cast<std::int32_t>(part.end_row)}};
        for (const std::uint32_t index : faces_in(part.block)) {
            const Window slots = grid_.slots_under(faces_[index].steps()) & wanted;
            if (!slots.empty()) draw_face<weighted>(faces_[index], constants_[index], slots, positions, out);
        }
    }

private:
    /// What all the roots on one face share.
    struct Constants {
        std::uint32_t exponent;
        std::uint32_t gradient;
        std::int32_t faults;
    };

    template <bool weighted>
    static HWY_INLINE void draw_face(const TileFace face, const Constants constants, const Window slots,
                                     const std::int32_t* positions, const Out& out) {
        const LaneRamp height_at(face.height);
        const LaneRamp adds_at(face.adds);
        const LaneRamp takes_at(face.takes);
        const auto middle = as_halves(all(face.middle().bits));
        for (auto column = static_cast<std::uint32_t>(slots.x.begin) / lanes * lanes;
             std::cmp_less(column, slots.x.end); column += lanes) {
            std::uint32_t at = slot_in_block(column, static_cast<std::uint32_t>(slots.z.begin));
            for (std::int32_t row = slots.z.begin; row < slots.z.end; ++row, at += block_side) {
                const Lanes position = hn::Load(ints, positions + at);
                const Lanes pq = as_ints(hn::Sub(as_halves(position), middle));
                const auto boxed = hn::Min(hn::Max(as_halves(position), as_halves(all(face.least.bits))),
                                           as_halves(all(face.most.bits)));
                const LaneMask inside = hn::And(hn::And(hn::Eq(as_ints(boxed), position), within(face.edges[0], pq)),
                                                hn::And(within(face.edges[1], pq), within(face.edges[2], pq)));
                const Lanes height = hn::ShiftLeft<4>(height_at.at(pq));
                const LaneMask wins = hn::And(inside, hn::Gt(height, hn::Load(ints, out.ground.height + at)));
                replace(wins, hn::Or(height, all(constants.exponent)), out.ground.height + at);
                replace(wins, all(constants.gradient), out.ground.gradient + at);
                replace(wins, all(constants.faults), out.ground.faults + at);
                if constexpr (weighted) {
                    replace(wins, adds_at.at(pq), out.adds + at);
                    replace(wins, takes_at.at(pq), out.takes + at);
                }
            }
        }
    }

    static HWY_INLINE LaneMask within(const TileFace::Edge& edge, Lanes pq) {
        return hn::Gt(dot_halves(pq, all(edge.normal.bits)), all(edge.above));
    }

    static HWY_INLINE void replace(LaneMask where, Lanes with, std::int32_t* values) {
        hn::Store(hn::IfThenElse(where, with, hn::Load(ints, values)), ints, values);
    }

    SlotGrid grid_;
    std::span<const TileFace> faces_;
    std::vector<Constants> constants_;
    FaceBins bins_;  // by block
};

}  // namespace sward::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
