// The rules that are written once for C++ and GLSL, and the few built-in functions of GLSL that they use.
#pragma once

#include <cstdint>

#include "sward/hash.hpp"

namespace sward::detail::glsl {

using uint = std::uint32_t;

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
