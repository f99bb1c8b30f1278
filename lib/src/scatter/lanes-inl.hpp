// The vector type of the SIMD kernel and the few operations that Highway lacks.
// Included once for each vector target, so it has no guard.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sward::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Ints = hn::CappedTag<std::int32_t, block_side>;
using Lanes = hn::Vec<Ints>;
using LaneMask = hn::Mask<Ints>;

constexpr Ints ints;
constexpr hn::RebindToUnsigned<Ints> words;
constexpr hn::Repartition<std::int16_t, Ints> shorts;
constexpr hn::Repartition<std::uint16_t, Ints> halves;
constexpr auto lanes = static_cast<std::uint32_t>(hn::MaxLanes(ints));

template <class T>
HWY_INLINE Lanes all(T value) {
    return hn::Set(ints, static_cast<std::int32_t>(value));
}

template <class V>
HWY_INLINE Lanes as_ints(V v) {
    return hn::BitCast(ints, v);
}

HWY_INLINE auto as_halves(Lanes v) { return hn::BitCast(halves, v); }

/// Shifts zeros in.
template <int bits>
HWY_INLINE Lanes shift_down(Lanes v) {
    return as_ints(hn::ShiftRight<bits>(hn::BitCast(words, v)));
}

/// A shift whose count is known only at run time. From AVX2 on, a count in each lane is the cheaper form.
class RightShift {
public:
    template <class T>
    HWY_INLINE explicit RightShift(T bits) : each_(all(bits)), bits_(static_cast<int>(bits)) {}

    HWY_INLINE Lanes with_sign(Lanes v) const { return lanes > 4 ? hn::Shr(v, each_) : hn::ShiftRightSame(v, bits_); }
    HWY_INLINE Lanes with_zeros(Lanes v) const {
        const auto bits = hn::BitCast(words, v);
        return as_ints(lanes > 4 ? hn::Shr(bits, hn::BitCast(words, each_)) : hn::ShiftRightSame(bits, bits_));
    }

private:
    Lanes each_;
    int bits_;
};

/// The low 32 bits of the product, which may wrap.
HWY_INLINE Lanes times(Lanes a, Lanes b) { return as_ints(hn::Mul(hn::BitCast(words, a), hn::BitCast(words, b))); }

/// low(a) low(b) + high(a) high(b), of signed 16-bit halves.
HWY_INLINE Lanes dot_halves(Lanes a, Lanes b) {
    Lanes second = hn::Zero(ints);
    const Lanes first =
        hn::ReorderWidenMulAccumulate(ints, hn::BitCast(shorts, a), hn::BitCast(shorts, b), hn::Zero(ints), second);
    return hn::RearrangeToOddPlusEven(first, second);
}

/// The low halves of two vectors, side by side.
HWY_INLINE Lanes join_halves(Lanes low, Lanes high) {
    return as_ints(hn::OddEven(as_halves(hn::ShiftLeft<16>(high)), as_halves(low)));
}

constexpr std::uint32_t join_halves(std::int32_t low, std::int32_t high) {
    return (static_cast<std::uint32_t>(low) & 0xffff) | static_cast<std::uint32_t>(high) << 16;
}

/// Each lane made of its own bytes: `a` to `d` say which, from the lowest, and `no_byte` gives 0.
constexpr std::uint8_t no_byte = 0x80;
template <std::uint8_t a, std::uint8_t b, std::uint8_t c, std::uint8_t d>
HWY_INLINE Lanes pick_bytes(Lanes v) {
    alignas(16) static constexpr std::uint8_t order[16] = {a,     b,     c,     d,     a + 4,  b + 4,  c + 4,  d + 4,
                                                           a + 8, b + 8, c + 8, d + 8, a + 12, b + 12, c + 12, d + 12};
    const hn::Repartition<std::uint8_t, Ints> bytes;
    return as_ints(hn::TableLookupBytesOr0(hn::BitCast(bytes, v), hn::LoadDup128(bytes, order)));
}

HWY_INLINE LaneMask is_negative(Lanes v) { return hn::Lt(v, hn::Zero(ints)); }
HWY_INLINE LaneMask has_any(Lanes v, Lanes bits) { return hn::Gt(hn::And(v, bits), hn::Zero(ints)); }

// The draws of sward/hash.hpp, for each lane.

HWY_INLINE Lanes mix32(Lanes x) {
    x = times(hn::Xor(x, shift_down<16>(x)), all(slot_mix_first));
    x = times(hn::Xor(x, shift_down<15>(x)), all(slot_mix_second));
    return hn::Xor(x, shift_down<16>(x));
}

HWY_INLINE Lanes jitter_hash(Lanes salt, Lanes slot_hash) {
    const Lanes x = times(hn::Xor(slot_hash, salt), all(jitter_mix));
    return hn::Xor(x, shift_down<16>(x));
}

HWY_INLINE Lanes density_draw(Lanes slot_hash) { return shift_down<8>(slot_hash); }
HWY_INLINE Lanes traits_seed(Lanes jitter_word) { return hn::ShiftLeft<8>(jitter_word); }
HWY_INLINE Lanes draw(Lanes traits, Stream stream) { return shift_down<8>(mix32(hn::Or(traits, all(stream)))); }

/// For each mask of eight lanes, the lanes that it holds, first to last. If they are `dealt`, they go to the two
/// halves of the vector in turn.
struct KeptLanes {
    alignas(32) std::int32_t of[256][8] = {};

    explicit constexpr KeptLanes(bool dealt) {
        for (int mask = 0; mask < 256; ++mask) {
            for (int lane = 0, count = 0; lane < 8; ++lane) {
                if ((mask >> lane & 1) == 0) continue;
                of[mask][dealt ? count % 2 * 4 + count / 2 : count] = lane;
                ++count;
            }
        }
    }
};

constexpr KeptLanes kept_lanes(false);
constexpr KeptLanes dealt_lanes(lanes == 8);

/// The first lane in the lowest bit.
HWY_INLINE std::uint32_t bits_of(LaneMask mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(ints, mask, bytes);
    return lanes > 8 ? bytes[0] | std::uint32_t{bytes[1]} << 8 : bytes[0];
}

/// The indices of the bits that are set, first to last, and then any others.
HWY_INLINE Lanes lanes_in(std::uint32_t bits) {
    if constexpr (lanes > 8) {
        const std::uint8_t bytes[8] = {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8)};
        return hn::Compress(hn::Iota(ints, 0), hn::LoadMaskBits(ints, bytes));
    } else {
        return hn::Load(ints, kept_lanes.of[bits]);
    }
}

/// Writes the kept lanes of four vectors as instances, and returns how many. It stores a whole vector's worth.
HWY_INLINE std::size_t store_kept(LaneMask keep, Lanes a, Lanes b, Lanes c, Lanes d, Instance* out) {
    auto* to = reinterpret_cast<std::int32_t*>(out);
    if constexpr (lanes > 8) {
        hn::StoreInterleaved4(hn::Compress(a, keep), hn::Compress(b, keep), hn::Compress(c, keep),
                              hn::Compress(d, keep), ints, to);
        return hn::CountTrue(ints, keep);
    } else {
        // Highway's own Compress is slower than scalar code here: g++ 12 copies its table inside the loop.
        const auto order = hn::SetTableIndices(ints, dealt_lanes.of[bits_of(keep)]);
        // Interleaving stays within each half of a vector, and dealing has put the lanes where that needs them.
        const hn::Repartition<std::int64_t, Ints> pairs;
        a = hn::TableLookupLanes(a, order);
        b = hn::TableLookupLanes(b, order);
        c = hn::TableLookupLanes(c, order);
        d = hn::TableLookupLanes(d, order);
        const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(ints, a, b));
        const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(ints, a, b));
        const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(ints, c, d));
        const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(ints, c, d));
        hn::StoreU(as_ints(hn::InterleaveLower(pairs, ab_low, cd_low)), ints, to);
        hn::StoreU(as_ints(hn::InterleaveUpper(pairs, ab_low, cd_low)), ints, to + lanes);
        hn::StoreU(as_ints(hn::InterleaveLower(pairs, ab_high, cd_high)), ints, to + 2 * lanes);
        hn::StoreU(as_ints(hn::InterleaveUpper(pairs, ab_high, cd_high)), ints, to + 3 * lanes);
        return hn::CountTrue(ints, keep);
    }
}

}  // namespace sward::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
