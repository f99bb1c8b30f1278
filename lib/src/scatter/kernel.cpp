// The SIMD scatter. It takes a block of slots through a few short loops, and not one long one, because a candidate's
// chain of dependent operations is too long for a CPU to overlap with the next one's.
#include "scatter/kernel.hpp"

#include <bit>
#include <cassert>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

// Under a name of our own, none of Highway's inline code can be swapped for a host's. That leaves its library out of
// reach from here, and so its assertions and its dispatch.
#define hwy sward_hwy  // NOLINT(readability-identifier-naming)
#define HWY_IS_DEBUG_BUILD 0
#include "scatter/disabled_targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scatter/kernel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

// Without vector instructions the reference is as fast.
#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

#include "scatter/sparse-inl.hpp"
// It stands on the stages that this one includes.
#include "scatter/faces-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sward::detail::HWY_NAMESPACE {
namespace {

/// One block's candidates, as the stages hand them on.
struct alignas(64) BlockValues {
    std::int32_t position[block_slots];
    std::int32_t draw[block_slots];
    std::int32_t traits[block_slots];
    std::int32_t outside[block_slots];  // `fault_no_surface` or 0; unused in a whole block
    std::int32_t weight[block_slots];
    std::int32_t taken[block_slots];  // from the weight, by a mesh's vertices
    std::int32_t height[block_slots];
    std::int32_t gradient[block_slots];
    std::int32_t faults[block_slots];
};

class BlockScatter {
public:
    explicit BlockScatter(const KernelJob& job)
        : job_(job),
          header_(job.tile.header()),
          samplers_(job.memory),
          starts_(job.memory),
          triangles_(job.memory),
          out_(job.instances) {
        const SlotGrid& grid = header_.slots;
        // Lanes past the last slot repeat it, and are thrown away.
        starts_.resize(blocks_per_side(grid.side) * block_side);
        for (std::uint32_t slot = 0; slot < starts_.size(); ++slot)
            starts_[slot] = grid.step_of(std::min(slot, grid.side - 1), 0);
        samplers_.reserve(header_.plane_count);
        for (std::uint32_t plane = 0; plane < header_.plane_count; ++plane)
            samplers_.emplace_back(header_, job.tile.plane(plane), starts_, job.memory);

        if (header_.triangulation == split_by_mesh) {
            faces_.emplace(header_, job.faces);
            return;
        }
        const TilePlane& posts = samplers_[0].plane();
        by_triangles_ = header_.triangulation != Triangulation::bilinear &&
                        posts.columns * posts.rows < grid.side * grid.side &&
                        triangles_.prepare(header_, posts, job.tile.values(posts));
    }

    std::size_t run() {
        const SlotGrid& grid = header_.slots;
        const Window wanted = grid.slots_under(header_.steps);
        for_each_block(grid.side, [&](Block block) {
            const Window slots = block.slots(grid.side) & wanted;
            if (!slots.empty()) scatter_block(part_of(block, slots));
        });
        return static_cast<std::size_t>(out_ - job_.instances);
    }

private:
    BlockPart part_of(Block block, const Window& slots) const {
        const auto span = static_cast<std::int32_t>(header_.slots.span);
        const auto inside = [&](Interval steps, std::uint32_t first, std::uint32_t end) {
            return starts_[first] >= steps.begin && starts_[end - 1] + std::max(span, 1) <= steps.end;
        };
        BlockPart part{block, static_cast<std::uint32_t>(slots.z.begin), static_cast<std::uint32_t>(slots.z.end),
                       static_cast<std::uint32_t>(slots.x.begin) / lanes * lanes,
                       static_cast<std::uint32_t>(slots.x.end)};
        part.whole = part.end_column % lanes == 0 && inside(header_.steps.x, part.first_column, part.end_column) &&
                     inside(header_.steps.z, part.first_row, part.end_row);
        return part;
    }

    /// The weight of a layer that is the same all over a block; -1 if it isn't.
    std::int32_t even_weight(const Sampler& layer, const BlockPart& part) const {
        const std::int32_t* texels = job_.tile.values(layer.plane());
        const std::int32_t word = layer.one_under(part, texels);
        const bool even = std::rotl(static_cast<std::uint32_t>(word), 8) == static_cast<std::uint32_t>(word);
        return even && layer.all_under(part, texels, ~0, word) ? (word & 0xff) * 256 : -1;
    }

    void scatter_block(const BlockPart& part) {
        if (faces_ && faces_->faces_in(part.block).empty()) return;
        std::int32_t weight = header_.base_weight;
        bool may_rise = job_.weighted_faces;
        uneven_.clear();
        for (const Sampler& layer : std::span(samplers_).subspan(1)) {
            // What is taken off has to wait until the sum of the others has been limited, and a cap until it is known.
            const std::int32_t sign = layer.plane().sign;
            const std::int32_t even = even_weight(layer, part);
            const bool at_once = sign == cap_sign ? even == full_weight || (!may_rise && uneven_.empty())
                                                  : even == 0 || sign > 0 || !may_rise;
            if (even >= 0 && at_once) {
                weight = with_layer(weight, sign, even);
            } else {
                uneven_.push_back(&layer);
                may_rise |= sign > 0;
            }
        }
        if (!may_rise && header_.curve.threshold(weight) == 0 && job_.tally == nullptr) return;

        draw_candidates(part);
        if (!part.whole) clip_candidates(part);
        const bool sound = by_triangles_ && triangles_.sound_under(samplers_[0], part);
        sample_ground(part, sound);
        sample_weights(part, weight);
        if (!sound || !part.whole || header_.mask != 0 || job_.altitude_matters || job_.tally != nullptr) {
            if (sound) std::fill_n(values_.faults, block_slots, 0);
            if (!part.whole || header_.mask != 0) add_faults(part);
            refuse_faults(part);
        }
        if (uneven_.empty() && !job_.weighted_faces) {
            place<true>(part, std::max(weight, 0));
        } else {
            place<false>(part, 0);
        }
    }

    /// `hash`, `jitter_hash` and `SlotGrid::step_of`.
    HWY_NOINLINE void draw_candidates(const BlockPart part) {
        const CellKey key = header_.key;
        const std::uint32_t side = header_.slots.side;
        const Lanes next_row = all(side * key.stride);
        const Lanes salt = all(key.salt);
        const auto span = hn::Set(halves, static_cast<std::uint16_t>(header_.slots.span));
        const std::int32_t* starts = starts_.data();
        for (std::uint32_t column = part.first_column; column < part.end_column; column += lanes) {
            Lanes walk = hn::Add(all(key.start + (part.first_row * side + column) * key.stride),
                                 times(hn::Iota(ints, 0), all(key.stride)));
            const Lanes lefts = hn::LoadU(ints, starts + column);
            std::size_t at = slot_in_block(column, part.first_row);
            for (std::size_t row = part.first_row; row < part.end_row;
                 ++row, at += block_side, walk = hn::Add(walk, next_row)) {
                const Lanes first = mix32(walk);
                const Lanes second = jitter_hash(salt, first);
                const Lanes corner =
                    as_ints(hn::OddEven(hn::Set(halves, static_cast<std::uint16_t>(starts[row])), as_halves(lefts)));
                hn::Store(hn::Add(corner, as_ints(hn::MulHigh(as_halves(second), span))), ints, values_.position + at);
                hn::Store(density_draw(first), ints, values_.draw + at);
                hn::Store(traits_seed(second), ints, values_.traits + at);
            }
        }
    }

    /// Marks the lanes that aren't this tile's to scatter, and moves them to where the planes can be read.
    HWY_NOINLINE void clip_candidates(const BlockPart part) {
        const Window& steps = header_.steps;
        const auto least = as_halves(all(join_halves(steps.x.begin, steps.z.begin)));
        const auto most = as_halves(all(join_halves(steps.x.end - 1, steps.z.end - 1)));
        for (std::uint32_t column = part.first_column; column < part.end_column; column += lanes) {
            const LaneMask is_slot = hn::Lt(hn::Iota(ints, 0), all(header_.slots.side - column));
            for (std::uint32_t row = part.first_row; row < part.end_row; ++row) {
                const std::uint32_t at = slot_in_block(column, row);
                const Lanes position = hn::Load(ints, values_.position + at);
                const Lanes clipped = as_ints(hn::Min(hn::Max(as_halves(position), least), most));
                hn::Store(clipped, ints, values_.position + at);
                hn::Store(hn::IfThenZeroElse(hn::And(is_slot, hn::Eq(position, clipped)), all(fault_no_surface)), ints,
                          values_.outside + at);
            }
        }
    }

    /// `even` is what the layers that don't vary come to.
    void sample_weights(const BlockPart& part, std::int32_t even) {
        std::span<const Sampler* const> layers = uneven_;
        if (job_.weighted_faces) {
            add_to_vertex_weights(even);
        } else if (!layers.empty() && even == 0 && layers.front()->plane().sign > 0) {
            sample_layer<true>(*layers.front(), part);
            layers = layers.subspan(1);
        } else if (!layers.empty()) {
            std::fill_n(values_.weight, block_slots, even);
        }
        for (const Sampler* layer : layers) sample_layer<false>(*layer, part);
        if (job_.weighted_faces) take_vertex_weights();
    }

    template <bool alone>
    HWY_NOINLINE void sample_layer(const Sampler& layer, const BlockPart part) {
        layer.run(part, values_.position,
                  LayerStage<alone>{job_.tile.values(layer.plane()), layer.plane().sign, values_.weight});
    }

    /// A function of its own, so that the stage has all the registers.
    template <bool alternating, bool sound>
    HWY_NOINLINE void sample_triangles(const BlockPart part) {
        samplers_[0].run(part, values_.position,
                         triangles_.stage<alternating, sound>({values_.height, values_.gradient, values_.faults}));
    }

    void sample_ground(const BlockPart& part, bool sound) {
        if (!by_triangles_) {
            sample_other_ground(part);
        } else if (header_.triangulation >= Triangulation::alternating) {
            sound ? sample_triangles<true, true>(part) : sample_triangles<true, false>(part);
        } else {
            sound ? sample_triangles<false, true>(part) : sample_triangles<false, false>(part);
        }
    }

    HWY_NOINLINE void sample_other_ground(const BlockPart part) {
        const Sampler& posts = samplers_[0];
        const GroundOut out{values_.height, values_.gradient, values_.faults};
        if (job_.weighted_faces) {
            faces_->run<true>(part, values_.position, {out, values_.weight, values_.taken});
        } else if (faces_) {
            faces_->run<false>(part, values_.position, {out});
        } else {
            posts.run(part, values_.position,
                      AnyGround{header_, job_.tile.values(posts.plane()),
                                static_cast<std::int32_t>(posts.plane().columns), out});
        }
    }

    void add_to_vertex_weights(std::int32_t weight) {
        for (std::uint32_t at = 0; at < block_slots; at += lanes) {
            const Lanes sum = hn::Add(hn::Load(ints, values_.weight + at), all(weight));
            hn::Store(hn::Min(sum, all(full_weight)), ints, values_.weight + at);
        }
    }

    void take_vertex_weights() {
        for (std::uint32_t at = 0; at < block_slots; at += lanes) {
            hn::Store(hn::Sub(hn::Load(ints, values_.weight + at), hn::Load(ints, values_.taken + at)), ints,
                      values_.weight + at);
        }
    }

    HWY_NOINLINE void add_faults(const BlockPart part) {
        for (std::uint32_t column = part.first_column; column < part.end_column; column += lanes) {
            const Lanes own_bit = hn::Shl(all(1), hn::Iota(ints, static_cast<std::int32_t>(column % block_side)));
            for (std::uint32_t row = part.first_row; row < part.end_row; ++row) {
                const std::uint32_t at = slot_in_block(column, row);
                Lanes faults = hn::IfThenElseZero(has_any(all(job_.tile.excluded(part.block.x, row)), own_bit),
                                                  all(fault_excluded));
                if (!part.whole) faults = hn::Or(faults, hn::Load(ints, values_.outside + at));
                hn::Store(hn::Or(faults, hn::Load(ints, values_.faults + at)), ints, values_.faults + at);
            }
        }
    }

    /// Calls `visit(slot in block)` for each vector of a block, in the order of the slots.
    template <class Visitor>
    static HWY_INLINE void for_each_vector(const BlockPart& part, Visitor visit) {
        // Whole rows are one run.
        const std::size_t width = part.end_column - part.first_column;
        const std::size_t all_rows = std::size_t{part.end_row - part.first_row} * block_side;
        const bool joined = width + lanes > block_side;
        const std::size_t first = slot_in_block(part.first_column, part.first_row);
        for (std::size_t run = first; run < first + all_rows; run += joined ? all_rows : block_side) {
            for (std::size_t at = run, end = run + (joined ? all_rows : width); at < end; at += lanes) visit(at);
        }
    }

    /// Adds the faults of altitude, and gives each candidate that has any fault a draw that can't pass.
    HWY_NOINLINE void refuse_faults(const BlockPart part) {
        const Lanes below = all(header_.altitudes.begin - 1);
        const Lanes above = all(header_.altitudes.end);
        for_each_vector(part, [&](std::size_t at) HWY_ATTR {
            const Lanes height = hn::ShiftRight<4>(hn::Load(ints, values_.height + at));
            const LaneMask allowed = hn::And(hn::Gt(height, below), hn::Gt(above, height));
            const Lanes faults =
                hn::Or(hn::Load(ints, values_.faults + at), hn::IfThenZeroElse(allowed, all(fault_altitude)));
            hn::Store(faults, ints, values_.faults + at);
            hn::Store(hn::Or(hn::Load(ints, values_.draw + at), hn::ShiftLeft<24>(faults)), ints, values_.draw + at);
        });
    }

    /// Tests density, and packs what is left.
    template <bool even>
    HWY_NOINLINE void place(const BlockPart part, std::int32_t even_weight) {
        const LaneCurve curve(header_.curve);
        const Lanes even_threshold = all(even ? header_.curve.threshold(even_weight) : 0);
        const Lanes top = all(INT32_MAX);
        const Lanes bottom = all(INT32_MIN);
        Lanes lowest = top;
        Lanes highest = bottom;
        Instance* out = out_;
        for_each_vector(part, [&](std::size_t at) HWY_ATTR {
            const Lanes weight = even ? all(even_weight) : hn::Max(hn::Load(ints, values_.weight + at), hn::Zero(ints));
            const Lanes height = hn::Load(ints, values_.height + at);
            const LaneMask keep =
                hn::Lt(hn::Load(ints, values_.draw + at), even ? even_threshold : curve.threshold(weight));
            lowest = hn::Min(lowest, hn::IfThenElse(keep, height, top));
            highest = hn::Max(highest, hn::IfThenElse(keep, height, bottom));
            out +=
                store_kept(keep, hn::Load(ints, values_.position + at), height, hn::Load(ints, values_.gradient + at),
                           hn::Or(hn::Load(ints, values_.traits + at), hn::ShiftRight<8>(weight)), out);
        });
        const auto count = static_cast<std::uint32_t>(out - out_);
        out_ = out;
        if (count > 0) {
            job_.runs->push_back({part.block, count, hn::GetLane(hn::MinOfLanes(ints, lowest)) >> 4,
                                  hn::GetLane(hn::MaxOfLanes(ints, highest)) >> 4});
        }
        if (job_.tally != nullptr) count_refusals(part, count);
    }

    HWY_NOINLINE void count_refusals(const BlockPart part, std::uint32_t placed) const {
        // How many candidates come through each test in turn.
        std::size_t on_surface = 0;
        std::size_t included = 0;
        std::size_t high_enough = 0;
        std::size_t level_enough = 0;
        for_each_vector(part, [&](std::size_t at) HWY_ATTR {
            const Lanes faults = hn::Load(ints, values_.faults + at);
            on_surface += without(faults, fault_no_surface);
            included += without(faults, fault_no_surface | fault_excluded);
            high_enough += without(faults, fault_no_surface | fault_excluded | fault_altitude);
            level_enough += without(faults, ~0);
        });
        Tally& tally = *job_.tally;
        tally[Refusal::excluded] += on_surface - included;
        tally[Refusal::altitude] += included - high_enough;
        tally[Refusal::slope] += high_enough - level_enough;
        tally[Refusal::density] += level_enough - placed;
        tally.placed += placed;
    }

    static HWY_INLINE std::size_t without(Lanes faults, std::int32_t bits) {
        return hn::CountTrue(ints, hn::Eq(hn::And(faults, all(bits)), hn::Zero(ints)));
    }

    BlockValues values_;
    const KernelJob& job_;
    const TileHeader header_;
    std::pmr::vector<Sampler> samplers_;     // the posts', then each layer's
    std::pmr::vector<std::int32_t> starts_;  // the least step of a candidate in each column, or row
    Triangles triangles_;
    std::optional<FaceStage> faces_;
    std::pmr::vector<const Sampler*> uneven_{job_.memory};  // the layers that vary over the block in hand
    bool by_triangles_ = false;
    Instance* out_;
};

std::size_t scatter_tile(const KernelJob& job) { return job.tile.header().steps.empty() ? 0 : BlockScatter(job).run(); }

}  // namespace

}  // namespace sward::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

template <>
sward::detail::Kernel sward::detail::kernel_of<HWY_TARGET>() {
    return {&HWY_NAMESPACE::scatter_tile, &HWY_NAMESPACE::scatter_open, &HWY_NAMESPACE::sift};
}

#endif

#if HWY_ONCE

namespace sward {
namespace detail {
namespace {

struct Kernels {
    std::vector<SimdTarget> targets;
    std::vector<Kernel> kernels;

    void add(std::int64_t target, Kernel (*routines)()) {
        const Kernel kernel = target != 0 ? routines() : Kernel{};
        if (kernel.scatter == nullptr) return;
        targets.push_back({hwy::TargetName(target)});
        kernels.push_back(kernel);
    }
};

/// A target is one bit, and the better ones are lower.
template <int... bit>
Kernels find_kernels(std::integer_sequence<int, bit...> /*bits*/) {
    const std::int64_t usable = targets_of_cpu();
    Kernels found;
    (found.add(usable & std::int64_t{1} << bit, kernel_of<std::int64_t{1} << bit>), ...);
    return found;
}

const Kernels& kernels() {
    static const Kernels found = find_kernels(std::make_integer_sequence<int, 63>());
    return found;
}

}  // namespace

const Kernel* kernel_for(const SimdTarget* target) {
    const Kernels& found = kernels();
    for (std::size_t index = 0; index < found.targets.size(); ++index) {
        if (target == nullptr || target == &found.targets[index]) return &found.kernels[index];
    }
    assert(target == nullptr && "simd_target must be an element of simd_targets()");
    return nullptr;
}

}  // namespace detail

std::span<const SimdTarget> simd_targets() { return detail::kernels().targets; }

}  // namespace sward

#endif
