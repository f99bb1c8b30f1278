#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace sward::io {

/// Appends a number of 1 or 4 bytes, the least first.
template <class T>
void put(std::string& out, T value) {
    if constexpr (sizeof(T) == 1) {
        out += static_cast<char>(value);
    } else {
        const auto word = std::bit_cast<std::uint32_t>(value);
        const char bytes[] = {static_cast<char>(word), static_cast<char>(word >> 8), static_cast<char>(word >> 16),
                              static_cast<char>(word >> 24)};
        out.append(bytes, sizeof bytes);
    }
}

/// Of up to 4 bytes.
inline std::uint32_t from_little_endian(std::string_view bytes) {
    std::uint32_t value = 0;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte)
        value = value << 8 | static_cast<unsigned char>(*byte);
    return value;
}

}  // namespace sward::io
