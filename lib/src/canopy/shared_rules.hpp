// The rules that are written once for C++ and GLSL, and the few built-in functions of GLSL that they use.
#pragma once

#include <cmath>
#include <cstdint>

#include "sward/geometry.hpp"
#include "sward/hash.hpp"

namespace sward::detail::glsl {

using uint = std::uint32_t;
using std::sqrt;

inline float min(float a, float b) { return b < a ? b : a; }
inline float max(float a, float b) { return a < b ? b : a; }
inline float clamp(float x, float low, float high) { return min(max(x, low), high); }
inline float mix(float a, float b, float t) { return a + (b - a) * t; }
/// For the range of an int. Without SSE4.1, std::floor is several times slower.
inline float floor(float x) {
    const int whole = static_cast<int>(x);
    return static_cast<float>(whole - (static_cast<float>(whole) > x ? 1 : 0));
}
inline float smoothstep(float low, float high, float x) {
    const float t = clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}
inline uint sward_mix32(uint x) { return mix32(x); }

#if defined(__GNUC__)
#define SWARD_SHARED [[gnu::always_inline]] inline  // so that constant arguments fold
#else
#define SWARD_SHARED inline
#endif
#include "../../shaders/condition.glsl"
#include "../../shaders/height.glsl"
#undef SWARD_SHARED

}  // namespace sward::detail::glsl

namespace sward::detail {

/// On a lattice of that unit whose origin is the world's. The drifts repeat, so one that is too far out wraps.
inline glsl::SwardClumpPoint lattice_point(Vec2d point, double unit) {
    const Vec2d at{point.x / unit, point.z / unit};
    const Vec2d square{std::floor(at.x), std::floor(at.z)};
    const auto wrapped = [](double whole) { return static_cast<int>(static_cast<std::int64_t>(whole)); };
    return {wrapped(square.x), wrapped(square.z), static_cast<float>(at.x - square.x),
            static_cast<float>(at.z - square.z)};
}

// These two keep to the four basic operations, because C libraries differ in the last bit.

/// To within 0.002.
inline float linear_from_srgb(std::uint8_t byte) {
    const float x = static_cast<float>(byte) / 255;
    return glsl::min(x * (x * (x * 0.3053F + 0.6822F) + 0.0125F), 1);
}

/// 1 - exp(-depth).
inline double share_stopped(double depth) {
    double passed = 1 / (1 + depth / 1024);
    for (int i = 0; i < 10; ++i) passed *= passed;
    return 1 - passed;
}

}  // namespace sward::detail
