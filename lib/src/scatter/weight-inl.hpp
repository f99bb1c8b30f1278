// The kernels' weight stage and density test.
// Included once for each vector target, so it has no guard.

#include "scatter/ground-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sward::detail::HWY_NAMESPACE {

/// `weight_between`, and then `with_layer`. One that is `alone` adds to a weight of 0, which needn't be there to read.
template <bool alone>
struct LayerStage {
    static constexpr int reads = 1;
    static constexpr bool needs_indices = false;

    const std::int32_t* texels;
    std::int32_t sign;
    std::int32_t* weights;

    template <class Reader>
    HWY_INLINE void operator()(std::size_t at, Lanes u, Lanes v, const Reader& read) const {
        const auto corners = as_halves(read(texels));
        const auto left = hn::And(corners, hn::Set(halves, 0xff));
        const auto s = hn::ShiftRight<9>(as_halves(pick_bytes<0, 1, 0, 1>(u)));
        const auto t = hn::ShiftRight<9>(as_halves(pick_bytes<0, 1, 0, 1>(v)));
        const auto rows = hn::Add(hn::ShiftLeft<7>(left), hn::Mul(hn::Sub(hn::ShiftRight<8>(corners), left), s));
        const auto shares = hn::OddEven(t, hn::Sub(hn::Set(halves, 128), t));
        Lanes weight = hn::ShiftRight<6>(dot_halves(as_ints(rows), as_ints(shares)));
        if constexpr (!alone) {
            const Lanes before = hn::Load(ints, weights + at);
            weight = sign > 0   ? hn::Min(hn::Add(before, weight), all(full_weight))
                     : sign < 0 ? hn::Sub(before, weight)
                                : hn::Min(before, weight);
        }
        hn::Store(weight, ints, weights + at);
    }
};

/// `DensityCurve::threshold`.
class LaneCurve {
public:
    HWY_INLINE explicit LaneCurve(const DensityCurve& curve)
        : low_(all(curve.low)),
          width_(all(curve.width)),
          gain_(all(curve.gain)),
          keep_(all(curve.keep)),
          shift_(curve.shift) {}

    HWY_INLINE Lanes threshold(Lanes weight) const {
        const Lanes above = hn::Min(as_ints(hn::SaturatedSub(as_halves(weight), as_halves(low_))), width_);
        const Lanes t = hn::ShiftRight<16>(times(above, gain_));
        const Lanes smooth = times(dot_halves(t, t), hn::Sub(all(3072), hn::Add(t, t)));
        return shift_.with_zeros(times(hn::ShiftRight<14>(smooth), keep_));
    }

private:
    Lanes low_;
    Lanes width_;
    Lanes gain_;
    Lanes keep_;
    RightShift shift_;
};

}  // namespace sward::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
