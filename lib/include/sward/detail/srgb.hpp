// For Sward's own libraries: between a texture's bytes and linear colour.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace sward::detail {

inline float to_linear(std::uint8_t value) {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> linear{};
        for (std::size_t i = 0; i < linear.size(); ++i) {
            const float v = static_cast<float>(i) / 255;
            linear[i] = v <= 0.04045F ? v / 12.92F : std::pow((v + 0.055F) / 1.055F, 2.4F);
        }
        return linear;
    }();
    return table[value];
}

inline std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0F, 1.0F) * 255));
}

inline std::uint8_t to_srgb(float v) {
    return to_byte(v <= 0.0031308F ? v * 12.92F : 1.055F * std::pow(v, 1 / 2.4F) - 0.055F);
}

}  // namespace sward::detail
