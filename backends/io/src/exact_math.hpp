#pragma once

#include <cmath>
#include <numbers>

// A world must grow the same grass everywhere, and C libraries round their transcendental functions differently. These
// use only operations that IEEE 754 defines to the bit. The library is compiled without fused multiply-add.
namespace sward::io {

/// 1 + q/2! + q^2/4! + ...; good to double precision for |q| < 10.
inline double even_series(double q) {
    double sum = 1.0;
    for (int n = 32; n > 0; n -= 2) sum = 1.0 + sum * q / (n * (n - 1));
    return sum;
}

inline double exact_cos(double radians) { return even_series(-radians * radians); }
inline double exact_cosh(double x) { return even_series(x * x); }

/// The angle of a slope, in degrees; good to 1e-6.
inline double exact_atan_degrees(double tangent) {
    // Halving the angle twice brings it under 22.5 degrees, where the series is quick.
    for (int halving = 0; halving < 2; ++halving) tangent /= 1.0 + std::sqrt(1.0 + tangent * tangent);
    double sum = 0.0;
    for (int n = 19; n > 0; n -= 2) sum = 1.0 / n - sum * tangent * tangent;
    return sum * tangent * (4.0 * 180.0 / std::numbers::pi);
}

}  // namespace sward::io
