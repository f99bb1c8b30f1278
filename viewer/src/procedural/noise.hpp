#pragma once

#include <algorithm>
#include <cstdint>

// Only integer arithmetic and correctly rounded float operations appear here, which every platform agrees on as long
// as the compiler fuses none of them.
namespace sward::viewer {

/// A position in 1/1024 m. Integers keep the noise as fine 1,000 km out as it is at the origin.
struct NoisePoint {
    std::int64_t x = 0;
    std::int64_t z = 0;

    static constexpr int unit_bits = 10;
    static constexpr float units_per_metre = 1 << unit_bits;

    [[nodiscard]] NoisePoint moved(float metres_x, float metres_z) const {
        return {x + static_cast<std::int64_t>(metres_x * units_per_metre),
                z + static_cast<std::int64_t>(metres_z * units_per_metre)};
    }

    /// Turned by 36.9 degrees and moved off the origin, so that successive octaves share no axis or lattice point.
    [[nodiscard]] NoisePoint turned() const {
        return {((x * 52429 - z * 39322) >> 16) + 1234567, ((x * 39322 + z * 52429) >> 16) - 7654321};
    }
};

/// A wavelength of 2^exponent metres.
struct Octave {
    int exponent = 0;
};

[[nodiscard]] inline std::uint32_t mix_bits(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16U)) * 0x7FEB352DU;
    bits = (bits ^ (bits >> 15U)) * 0x846CA68BU;
    return bits ^ (bits >> 16U);
}

/// 0 at `from`, 1 at `to`, smooth between. `to` may be the smaller.
[[nodiscard]] inline float ramp(float from, float to, float value) {
    const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3.0F - 2.0F * t);
}

/// One field of gradient noise, within -1 to 1 and mostly within half of that.
///
/// It remembers the last lattice square, since the posts of a row mostly share one: use each from one thread.
class Noise {
public:
    Noise(std::uint64_t seed, std::uint32_t stream, Octave octave)
        : key_(mix_bits(mix_bits(mix_bits(stream) + static_cast<std::uint32_t>(seed)) ^
                        static_cast<std::uint32_t>(seed >> 32U))),
          shift_(octave.exponent + NoisePoint::unit_bits),
          scale_(1.0F / static_cast<float>(std::int64_t{1} << shift_)) {}

    [[nodiscard]] float operator()(NoisePoint point) {
        const std::int64_t square_x = point.x >> shift_;
        const std::int64_t square_z = point.z >> shift_;
        if (square_x != square_x_ || square_z != square_z_) enter(square_x, square_z);
        const std::int64_t mask = (std::int64_t{1} << shift_) - 1;
        const float u = static_cast<float>(point.x & mask) * scale_;
        const float v = static_cast<float>(point.z & mask) * scale_;
        const float near = blend(slope_x_[0] * u + slope_z_[0] * v, slope_x_[1] * (u - 1.0F) + slope_z_[1] * v, u);
        const float far =
            blend(slope_x_[2] * u + slope_z_[2] * (v - 1.0F), slope_x_[3] * (u - 1.0F) + slope_z_[3] * (v - 1.0F), u);
        return blend(near, far, v);
    }

private:
    static float blend(float from, float to, float t) {
        return from + (to - from) * (t * t * t * (t * (t * 6.0F - 15.0F) + 10.0F));
    }

    void enter(std::int64_t square_x, std::int64_t square_z) {
        square_x_ = square_x;
        square_z_ = square_z;
        for (std::uint32_t corner = 0; corner < 4; ++corner) {
            const std::uint32_t column = mix_bits(key_ + static_cast<std::uint32_t>(square_x) + (corner & 1U));
            const std::uint32_t bits = mix_bits(column ^ (static_cast<std::uint32_t>(square_z) + (corner >> 1U)));
            slope_x_[corner] = static_cast<float>(bits & 0xFFFFU) / 32768.0F - 1.0F;
            slope_z_[corner] = static_cast<float>(bits >> 16U) / 32768.0F - 1.0F;
        }
    }

    std::uint32_t key_;
    int shift_;
    float scale_;
    std::int64_t square_x_ = INT64_MIN;
    std::int64_t square_z_ = INT64_MIN;
    float slope_x_[4] = {};
    float slope_z_[4] = {};
};

}  // namespace sward::viewer
