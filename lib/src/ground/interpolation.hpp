#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "sward/heightfield.hpp"
#include "sward/instance.hpp"

// The ground between its samples, in placement's integers. The SIMD kernel and the compute shader follow it operation
// for operation. No product here passes 32 bits.
namespace sward::detail {

/// A height within the limits, to the nearest step. The offset makes truncation round down.
inline std::int32_t to_steps(double metres) {
    constexpr std::int32_t offset = 1 << 28;
    return static_cast<std::int32_t>(metres * steps_per_metre + (offset + 0.5)) - offset;
}

/// `rise` is over one metre along x and along z.
inline GroundPoint ground_point(double height, Vec2d rise) {
    const double up = 1 / std::sqrt(rise.x * rise.x + 1 + rise.z * rise.z);
    return {height, {static_cast<float>(-rise.x * up), static_cast<float>(up), static_cast<float>(-rise.z * up)}};
}

/// The values at the corners of a quad: [0] at (i, j), [1] at (i+1, j), [2] at (i, j+1), [3] at (i+1, j+1).
using Corners = std::array<std::int32_t, 4>;

/// The ground at a point: its height, and its rise across one quad along x and along z, all in height steps.
struct Facet {
    std::int32_t height = 0;
    std::int32_t dx = 0;
    std::int32_t dz = 0;
};

/// (a p + b q) / 32768 rounded down, for p and q of 16 signed bits.
inline std::int32_t scaled_dot(std::int32_t a, std::int32_t p, std::int32_t b, std::int32_t q) {
    return (a >> 15) * p + (b >> 15) * q + (((a & 32767) * p + (b & 32767) * q) >> 15);
}

/// `u` and `v` are positions among the posts. Heights are taken from the quad's centre, which both triangles share.
inline Facet facet_at(const Corners& h, Triangulation split, std::int32_t u, std::int32_t v) {
    const std::int32_t p = (u & 0xffff) - 32768;
    const std::int32_t q = (v & 0xffff) - 32768;
    const std::int32_t near = h[1] - h[0];
    const std::int32_t far = h[3] - h[2];
    const std::int32_t left = h[2] - h[0];
    const std::int32_t right = h[3] - h[1];
    Facet facet;
    std::int32_t twice = 0;
    if (split == Triangulation::bilinear) {
        facet.dx = (near + far + scaled_dot(far - near, q, 0, 0)) >> 1;
        facet.dz = (left + right + scaled_dot(right - left, p, 0, 0)) >> 1;
        twice = ((h[0] + h[1] + h[2] + h[3]) >> 1) + scaled_dot(facet.dx, p, (left + right) >> 1, q);
    } else {
        const bool main = split == Triangulation::main_diagonal;
        const bool on_right = (main ? p - q : p + q) >= 0;
        facet.dx = on_right == main ? near : far;
        facet.dz = on_right ? right : left;
        twice = (main ? h[0] + h[3] : h[1] + h[2]) + scaled_dot(facet.dx, p, facet.dz, q);
    }
    // The second term restores the half unit that `u` and `v` were rounded down by. It is 0 except on cliffs.
    facet.height = ((twice + 1) >> 1) + ((facet.dx + facet.dz + 65536) >> 17);
    return facet;
}

inline constexpr std::int32_t full_weight = 255 * 256;
/// From 0 to 1, to the nearest.
inline std::int32_t to_weight(double unit) { return static_cast<std::int32_t>(std::floor(unit * full_weight + 0.5)); }
/// Layers that add come first, so that one which suppresses fully leaves nothing, however many others overlap.
inline std::int32_t add_weight(std::int32_t weight, std::int32_t more) { return std::min(weight + more, full_weight); }
/// A layer's sign is 1 if it adds and -1 if it suppresses. One with this sign caps the weight, and comes after those.
inline constexpr std::int32_t cap_sign = 0;
inline std::int32_t with_layer(std::int32_t weight, std::int32_t sign, std::int32_t layer) {
    return sign == cap_sign ? std::min(weight, layer) : add_weight(weight, sign * layer);
}
/// Added to a position among texels, so that its seven-bit fraction is rounded to the nearest.
inline constexpr std::int32_t texel_rounding = 256;

/// A layer's weight, 0 to `full_weight`, from four texels.
inline std::int32_t weight_between(const Corners& w, std::int32_t u, std::int32_t v) {
    const std::int32_t s = (u >> 9) & 127;
    const std::int32_t t = (v >> 9) & 127;
    return ((w[0] * (128 - s) + w[1] * s) * (128 - t) + (w[2] * (128 - s) + w[3] * s) * t) >> 6;
}

}  // namespace sward::detail
