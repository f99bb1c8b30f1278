#pragma once

#include <cstdint>

namespace sward::detail {

/// Moves 32 bits to the even places. Two of these, one shifted by a place, make a position along a Z curve.
constexpr std::uint64_t spread_bits(std::uint32_t coordinate) {
    std::uint64_t bits = coordinate;
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

}  // namespace sward::detail
