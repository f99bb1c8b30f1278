#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace sward::io {

enum class Channel : std::uint8_t { r, g, b, a };
enum class ByteOrder : std::uint8_t { little, big };

/// How to take one grid of numbers from an image file. What is left empty is worked out from the file.
struct ImageOptions {
    std::optional<Channel> channel;  ///< Needed when the colour channels differ.
    bool flip_rows = false;          ///< The file's last row is the one with the lowest z.

    // For files without a header only.
    std::optional<std::array<std::uint32_t, 2>> size;  ///< Columns, rows.
    std::optional<ByteOrder> byte_order;
    std::optional<int> bits;  ///< 8 or 16 (unsigned), or 32 (float).

    bool operator==(const ImageOptions&) const = default;
};

}  // namespace sward::io
