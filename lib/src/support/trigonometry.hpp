#pragma once

#include <cmath>
#include <numbers>

namespace sward::detail {

struct SinCos {
    double sin = 0;
    double cos = 1;
};

/// From the four basic operations, because C libraries differ in the last bit. Exact at multiples of 90 degrees.
inline SinCos sin_cos(double degrees) {
    const double within_turn = std::fmod(degrees, 360.0);
    const double quarters = std::floor(within_turn / 90 + 0.5);
    const double x = (within_turn - quarters * 90) * (std::numbers::pi / 180);
    double sin = 1;
    double cos = 1;
    for (int n = 18; n > 0; n -= 2) {
        sin = 1 - sin * x * x / (n * (n + 1));
        cos = 1 - cos * x * x / (n * (n - 1));
    }
    sin *= x;
    switch (static_cast<int>(quarters) & 3) {
        case 0: return {sin, cos};
        case 1: return {cos, -sin};
        case 2: return {-sin, -cos};
        default: return {-cos, sin};
    }
}

}  // namespace sward::detail
