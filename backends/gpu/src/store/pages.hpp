// GPU memory for patches. A page is made once, is never resized or copied, and is closed when it is empty. Patches of
// all sizes share pages. Sizes are in words of 16 bytes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "store/free_list.hpp"
#include "store/store_device.hpp"

namespace sward::gpu {

/// Once streaming has had time to empty a page, spare room is at most one part in this many of what is stored, or a
/// page and a half if the store is under 3 MiB or growing fast.
inline constexpr std::size_t spare_share = 8;

class Pages {
public:
    Pages(StoreDevice& device, std::size_t max_page_bytes);

    /// In the smallest hole that fits.
    Result<Block> allocate(std::uint32_t words);
    /// For a block that will soon shrink. Those of one update keep to one page, so that one dispatch fills them, and
    /// leave the small holes alone.
    Result<Block> reserve(std::uint32_t words);
    /// Finds room for the start of a reserved block, where it is or in a hole that suits it better. Here and in
    /// `move_out`, the caller moves the contents.
    Block shrink(const Block& block, std::uint32_t words);
    void free(const Block& block);
    void clear() noexcept;

    /// Call once an update, with no transfer pending. It closes pages that aren't needed, and may name one to empty
    /// with `move_out`. Still grass is packed tightly, and streaming is left room to work in.
    std::optional<std::uint32_t> choose_page_to_empty(bool at_rest);
    /// Fails if there is no room elsewhere.
    std::optional<Block> move_out(const Block& block);
    /// Call when each of its patches has been tried.
    void stop_emptying();

    [[nodiscard]] std::uint64_t bytes() const { return size_ * word_bytes; }
    /// Above the number of every open page.
    [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(pages_.size()); }

private:
    struct Page {
        FreeList free;
        std::uint32_t size = 0;  ///< 0 when it is closed.
        std::uint32_t used = 0;
    };

    [[nodiscard]] std::uint32_t steady_page_size() const;
    [[nodiscard]] std::uint32_t new_page_size() const;
    /// Left from when the store was much smaller, or from when it was much larger and now with much room.
    [[nodiscard]] bool is_misfit(const Page& page) const;
    [[nodiscard]] std::optional<std::uint32_t> snuggest_page(std::uint32_t words) const;
    Block take(std::uint32_t page, std::uint32_t words);
    /// One that holds `words`, and is no smaller than `size`.
    Result<std::uint32_t> open(std::uint32_t words, std::uint32_t size);
    void close(std::uint32_t page) noexcept;

    StoreDevice& device_;
    std::uint32_t max_page_size_;
    std::vector<Page> pages_;
    std::uint64_t size_ = 0;
    std::uint64_t used_ = 0;
    std::uint32_t reserving_ = 0;  ///< The page of the latest reservation.
    std::optional<std::uint32_t> emptying_;
    bool closing_ = false;  ///< That page is to go. Otherwise it is emptied only to gather the spare room in one place.
    int wasteful_updates_ = 0;
    int updates_until_retry_ = 0;
    bool at_rest_ = false;
    bool worth_trying_ = true;                     ///< Something has changed since a page was last chosen for emptying.
    bool may_open_ = true;                         ///< Until that page's patches are refused a new one.
    std::array<std::uint64_t, 2> earlier_used_{};  ///< The older sample first.
    int updates_until_sample_ = 0;
};

}  // namespace sward::gpu
