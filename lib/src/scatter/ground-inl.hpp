// The kernel's ground stage: height, gradient, holes and slope.
// Included once for each vector target, so it has no guard.

#include "scatter/sampler-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sward::detail::HWY_NAMESPACE {

/// What stands against a candidate, as bits. A triangle's slope has a bit for each side of the diagonal.
enum Fault : std::int32_t {
    fault_no_surface = 1,
    fault_slope_left = 2,
    fault_slope_right = 4,
    fault_excluded = 8,
    fault_altitude = 16,
};

/// Where the ground stage leaves a block's values.
struct GroundOut {
    std::int32_t* height;
    std::int32_t* gradient;
    std::int32_t* faults;
};

HWY_INLINE Lanes scaled_square(const SlopeScale& scale, Lanes rise) {
    const Lanes capped = hn::ShiftRightSame(hn::Min(rise, all(scale.cap)), static_cast<int>(scale.shift));
    const Lanes scaled = shift_down<16>(times(capped, all(scale.factor)));
    return times(scaled, scaled);
}

/// The opposite of `SlopeLimits::allow`. The sums can pass 2^31, so they are compared by subtraction.
HWY_INLINE LaneMask slope_refused(const SlopeLimits& limits, Lanes dx, Lanes dz) {
    const Lanes x = hn::Abs(dx);
    const Lanes z = hn::Abs(dz);
    const Lanes one = all(1);
    const Lanes steep = hn::Add(scaled_square(limits.max_x, hn::Sub(hn::Max(x, one), one)),
                                scaled_square(limits.max_z, hn::Sub(hn::Max(z, one), one)));
    const LaneMask too_steep = is_negative(hn::Or(steep, hn::Sub(all(SlopeLimits::limit), steep)));
    if (limits.least == 0) return too_steep;
    const Lanes flat =
        hn::Add(scaled_square(limits.min_x, hn::Add(x, one)), scaled_square(limits.min_z, hn::Add(z, one)));
    return hn::Or(too_steep, is_negative(hn::AndNot(flat, hn::Sub(flat, all(limits.least)))));
}

HWY_INLINE Lanes scaled_dot(Lanes a, Lanes b, Lanes pq) {
    const Lanes low = dot_halves(hn::And(join_halves(a, b), all(0x7fff7fff)), pq);
    return hn::Add(dot_halves(join_halves(hn::ShiftRight<15>(a), hn::ShiftRight<15>(b)), pq), hn::ShiftRight<15>(low));
}

/// The position in the quad from its centre: x in the low half, z in the high.
HWY_INLINE Lanes from_centre(Lanes u, Lanes v) { return hn::Xor(join_halves(u, v), all(0x80008000)); }

/// `split_of`, for a pattern of triangles.
class Diagonals {
public:
    HWY_INLINE explicit Diagonals(Triangulation pattern)
        : first_(split_of(pattern, 0, 0) == Triangulation::anti_diagonal ? 1 : 0),
          along_x_(split_of(pattern, 1, 0) != split_of(pattern, 0, 0) ? 1 : 0),
          along_z_(split_of(pattern, 0, 1) != split_of(pattern, 0, 0) ? 1 : 0) {}

    HWY_INLINE LaneMask on_main(Lanes i, Lanes j) const {
        return hn::Eq(hn::Xor(hn::And(i, all(along_x_)), hn::And(j, all(along_z_))), all(first_));
    }

private:
    std::int32_t first_;
    std::int32_t along_x_;  // 1 if they flip from one quad to the next
    std::int32_t along_z_;
};

/// `facet_at` and `pack` for any posts at all.
struct AnyGround {
    static constexpr int reads = 4;
    static constexpr bool needs_indices = true;

    const TileHeader& header;
    const std::int32_t* posts;
    std::int32_t stride;
    GroundOut out;
    Diagonals diagonals{header.triangulation};

    template <class Reader>
    HWY_INLINE void operator()(std::size_t at, Lanes u, Lanes v, const Reader& read) const {
        const Lanes first = read(posts);
        const Lanes h0 = hn::ShiftRight<1>(first);
        const Lanes h1 = hn::ShiftRight<1>(read(posts + 1));
        const Lanes h2 = hn::ShiftRight<1>(read(posts + stride));
        const Lanes h3 = hn::ShiftRight<1>(read(posts + stride + 1));
        const Lanes near = hn::Sub(h1, h0);
        const Lanes far = hn::Sub(h3, h2);
        const Lanes left = hn::Sub(h2, h0);
        const Lanes right = hn::Sub(h3, h1);
        const Lanes pq = from_centre(u, v);
        const Lanes zero = hn::Zero(ints);

        Lanes dx;
        Lanes dz;
        Lanes twice;
        if (header.triangulation == Triangulation::bilinear) {
            const Lanes twist = hn::Sub(far, near);
            dx = hn::ShiftRight<1>(hn::Add(hn::Add(near, far), scaled_dot(zero, twist, pq)));
            dz = hn::ShiftRight<1>(hn::Add(hn::Add(left, right), scaled_dot(twist, zero, pq)));
            twice = hn::Add(hn::ShiftRight<1>(hn::Add(hn::Add(h0, h1), hn::Add(h2, h3))),
                            scaled_dot(dx, hn::ShiftRight<1>(hn::Add(left, right)), pq));
        } else {
            const LaneMask main = diagonals.on_main(hn::ShiftRight<16>(u), hn::ShiftRight<16>(v));
            const LaneMask on_left =
                is_negative(dot_halves(pq, hn::IfThenElse(main, all(join_halves(1, -1)), all(join_halves(1, 1)))));
            dx = hn::IfThenElse(hn::Xor(on_left, main), near, far);
            dz = hn::IfThenElse(on_left, left, right);
            twice = hn::Add(hn::IfThenElse(main, hn::Add(h0, h3), hn::Add(h1, h2)), scaled_dot(dx, dz, pq));
        }
        const Lanes height = hn::Add(hn::ShiftRight<1>(hn::Add(twice, all(1))),
                                     hn::ShiftRight<17>(hn::Add(hn::Add(dx, dz), all(65536))));

        // A number below 2^24 converts exactly, so the float's exponent is its bit width.
        const Lanes excess = hn::ShiftRight<15>(hn::Or(hn::Abs(dx), hn::Abs(dz)));
        const Lanes biased = hn::ShiftRight<23>(as_ints(hn::ConvertTo(hn::RebindToFloat<Ints>(), excess)));
        const Lanes exponent = hn::Max(hn::Sub(biased, all(126)), zero);

        hn::Store(hn::Or(hn::ShiftLeft<4>(height), exponent), ints, out.height + at);
        hn::Store(join_halves(hn::Shr(dx, exponent), hn::Shr(dz, exponent)), ints, out.gradient + at);
        hn::Store(hn::Or(hn::And(first, all(fault_no_surface)),
                         hn::IfThenElseZero(slope_refused(header.slopes, dx, dz), all(fault_slope_left))),
                  ints, out.faults + at);
    }
};

/// Where many candidates share a quad, each triangle's gradient and slope test are worked out once. This needs every
/// rise to fit 16 bits, which is 8 m between two posts.
class Triangles {
public:
    explicit Triangles(std::pmr::memory_resource* memory) : values_(memory) {}

    /// False if the ground is too steep for it.
    bool prepare(const TileHeader& header, const TilePlane& plane, const std::int32_t* posts) {
        const std::uint32_t stride = plane.columns;
        size_ = stride * plane.rows + tile_padding;
        values_.resize(4 * size_);
        const Lanes lane = hn::Iota(ints, 0);
        const Diagonals diagonals(header.triangulation);
        Lanes too_large = hn::Zero(ints);
        for (std::uint32_t row = 0; row + 1 < plane.rows; ++row) {
            for (std::uint32_t column = 0; column + 1 < stride; column += lanes) {
                const std::uint32_t at = row * stride + column;
                const Lanes first = hn::LoadU(ints, posts + at);
                const Lanes h0 = hn::ShiftRight<1>(first);
                const Lanes h1 = hn::ShiftRight<1>(hn::LoadU(ints, posts + at + 1));
                const Lanes h2 = hn::ShiftRight<1>(hn::LoadU(ints, posts + at + stride));
                const Lanes h3 = hn::ShiftRight<1>(hn::LoadU(ints, posts + at + stride + 1));
                const LaneMask main = diagonals.on_main(hn::Add(lane, all(column)), all(row));
                const Lanes left_dx = hn::IfThenElse(main, hn::Sub(h3, h2), hn::Sub(h1, h0));
                const Lanes right_dx = hn::IfThenElse(main, hn::Sub(h1, h0), hn::Sub(h3, h2));
                const Lanes left_dz = hn::Sub(h2, h0);
                const Lanes right_dz = hn::Sub(h3, h1);
                const Lanes twice = hn::Add(hn::IfThenElse(main, hn::Add(h0, h3), hn::Add(h1, h2)), all(1));

                const Lanes rises =
                    hn::Or(hn::Or(hn::Abs(left_dx), hn::Abs(right_dx)), hn::Or(hn::Abs(left_dz), hn::Abs(right_dz)));
                const Lanes excess = hn::Or(hn::ShiftRight<15>(rises), hn::ShiftRight<26>(hn::Abs(twice)));
                too_large = hn::Or(too_large, hn::IfThenElseZero(hn::Lt(lane, all(stride - 1 - column)), excess));

                const Lanes faults = hn::Or(
                    hn::And(first, all(fault_no_surface)),
                    hn::Or(
                        hn::IfThenElseZero(slope_refused(header.slopes, left_dx, left_dz), all(fault_slope_left)),
                        hn::IfThenElseZero(slope_refused(header.slopes, right_dx, right_dz), all(fault_slope_right))));
                std::int32_t* to = values_.data() + at;
                hn::StoreU(hn::Or(hn::ShiftLeft<3>(twice), faults), ints, to);
                hn::StoreU(join_halves(left_dx, left_dz), ints, to + size_);
                hn::StoreU(join_halves(right_dx, right_dz), ints, to + 2 * size_);
                hn::StoreU(hn::IfThenElse(main, all(join_halves(1, -1)), all(join_halves(1, 1))), ints, to + 3 * size_);
            }
        }
        return hn::AllTrue(ints, hn::Eq(too_large, hn::Zero(ints)));
    }

    /// Whether a block is known to have no hole, and no slope that is refused.
    bool sound_under(const Sampler& posts, const BlockPart& part) const {
        return posts.all_under(part, values_.data(), fault_no_surface | fault_slope_left | fault_slope_right, 0);
    }

    /// On `sound` ground it writes no faults.
    template <bool alternating, bool sound>
    struct Stage {
        static constexpr int reads = 3;
        static constexpr bool needs_indices = false;

        const std::int32_t* centres;  // (twice the height + 1) << 3 | faults
        const std::int32_t* lefts;    // gradients
        const std::int32_t* rights;
        const std::int32_t* diagonals;  // its product with the position is negative on the left
        std::int32_t diagonal;
        GroundOut out;

        template <class Reader>
        HWY_INLINE void operator()(std::size_t at, Lanes u, Lanes v, const Reader& read) const {
            const Lanes pq = from_centre(u, v);
            const LaneMask on_left = is_negative(dot_halves(pq, alternating ? read(diagonals) : all(diagonal)));
            const Lanes gradient = read_either(read, on_left, lefts, rights);
            const Lanes centre = read(centres);
            // Sixteen times the height, with the exponent's bits cleared. Only one term has any of the lowest three.
            const Lanes product = dot_halves(gradient, pq);
            const Lanes rise = sound ? hn::ShiftRight<12>(product) : hn::ShiftLeft<3>(hn::ShiftRight<15>(product));
            hn::Store(hn::And(hn::Add(centre, rise), all(~15)), ints, out.height + at);
            hn::Store(gradient, ints, out.gradient + at);
            if constexpr (!sound) {
                const Lanes mine = hn::IfThenElse(on_left, all(fault_no_surface | fault_slope_left),
                                                  all(fault_no_surface | fault_slope_right));
                hn::Store(hn::And(centre, mine), ints, out.faults + at);
            }
        }
    };

    template <bool alternating, bool sound = false>
    Stage<alternating, sound> stage(const GroundOut& out) const {
        const std::int32_t* values = values_.data();
        return {values, values + size_, values + 2 * size_, values + 3 * size_, values[3 * size_], out};
    }

private:
    std::pmr::vector<std::int32_t> values_;
    std::size_t size_ = 0;
};

}  // namespace sward::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
