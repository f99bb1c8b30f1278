#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace sward::io {

enum class Channel : std::uint8_t { r, g, b, a };
enum class ByteOrder : std::uint8_t { little, big };

/// How heights are spread over 8-bit red, green and blue.
enum class HeightEncoding : std::uint8_t { mapbox, terrarium };

/// Which rules a file is read by, where they have been corrected.
enum class Reading : std::uint8_t { first = 1, corrected = 2 };

/// Files named NAME_x0_y0, NAME_x1_y0 and so on, which are joined into one image.
struct TileSet {
    std::optional<int> overlap;   ///< Pixels that neighbours share. None: 1 if their edges are equal, or else 0.
    std::optional<bool> flipped;  ///< The highest y is at the top. None: whichever way the edges meet.
    bool operator==(const TileSet&) const = default;
};

/// How to take one grid of numbers from an image file. What is left empty is worked out from the file.
struct ImageOptions {
    std::optional<Channel> channel;  ///< Needed when the colour channels differ.
    bool flip_rows = false;          ///< The file's last row is the one with the lowest z.

    // For files without a header only.
    std::optional<std::array<std::uint32_t, 2>> size;  ///< Columns, rows.
    std::optional<ByteOrder> byte_order;
    std::optional<int> bits;                         ///< 8 or 16 (unsigned), or 32 (float).
    std::optional<int> channels = {};                ///< 1 to 4, interleaved.
    std::optional<std::uint32_t> header_bytes = {};  ///< Skipped at the start.

    std::string channel_name = {};                ///< Of an EXR's channel, instead of `channel`.
    std::optional<HeightEncoding> encoding = {};  ///< For a heightmap only.
    std::optional<TileSet> tiles = {};            ///< The file is one of a set, and all are read.
    /// None: `corrected`, with a note if the world has edits that may have been made on the first.
    std::optional<Reading> reading = {};

    bool operator==(const ImageOptions&) const = default;
};

}  // namespace sward::io
