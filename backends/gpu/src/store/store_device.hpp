// What the patch store asks of a graphics API. Sizes and places are in words of 16 bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "support/layout.hpp"
#include "sward/patch.hpp"
#include "sward/result.hpp"

namespace sward::gpu {

inline constexpr std::size_t word_bytes = sizeof(layout::uvec4);

/// A run of words in one page.
struct Block {
    std::uint32_t page = 0;
    std::uint32_t first = 0;
    std::uint32_t words = 0;
};

/// A tile, and the room for its cluster records and for `tile->capacity` instances.
struct Reservation {
    const GroundTile* tile = nullptr;
    Block block;
};

/// Every move is read before anything is written, so a block may be filled that another has just left.
struct Transfers {
    /// As much of the start of `from` as `to` holds.
    struct Move {
        Block from;
        Block to;
    };

    std::vector<Move> moves;
    std::vector<Block> writes;
    std::vector<layout::uvec4> written;  ///< For those blocks, end to end.
};

/// The GPU carries out the calls in order, among the culls. None waits for it.
class StoreDevice {
public:
    virtual ~StoreDevice() = default;

    /// A page is one storage buffer, whose first word holds its number. Numbers are used again once closed.
    virtual Status open_page(std::uint32_t page, std::uint32_t words) = 0;
    virtual void close_page(std::uint32_t page) noexcept = 0;

    virtual Status transfer(const Transfers& transfers) = 0;

    /// Scatters the tiles, and starts their counts on the way back.
    virtual Status scatter(std::span<const Reservation> tiles) = 0;
    /// The counts of the oldest `scatter` that has not been answered, if they have come. They last until the next call.
    virtual std::optional<std::span<const std::uint32_t>> take_counts() = 0;
    virtual void forget_counts() noexcept = 0;
};

}  // namespace sward::gpu
