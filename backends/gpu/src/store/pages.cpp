#include "store/pages.hpp"

#include <algorithm>
#include <utility>

namespace sward::gpu {
namespace {

/// A cull costs a dispatch for each page, so new pages are as large a share of the store as keeps their spare room
/// in bounds. While it is filling they grow faster, up to the usual size.
constexpr std::uint64_t least_page_size = (std::uint64_t{256} << 10) / word_bytes;
constexpr std::uint64_t usual_page_size = (std::uint64_t{4} << 20) / word_bytes;
constexpr std::uint64_t page_share = spare_share * 3 / 2;

/// The least that OpenGL and Vulkan promise for a storage block, and so the same on every driver.
constexpr std::size_t portable_block_bytes = std::size_t{128} << 20;

constexpr std::uint32_t header_words = 1;

/// Reservations come and go, and a page that is closed too soon has to be made again.
constexpr int tolerated_updates = 30;
constexpr int updates_between_tries = 15;
constexpr int updates_between_samples = 30;

}  // namespace

Pages::Pages(StoreDevice& device, std::size_t max_page_bytes)
    : device_(device),
      max_page_size_(static_cast<std::uint32_t>(std::min(max_page_bytes, portable_block_bytes) / word_bytes)) {}

std::uint32_t Pages::steady_page_size() const {
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(std::max(used_ / page_share, least_page_size), max_page_size_));
}

std::uint32_t Pages::new_page_size() const {
    const bool filling = used_ > earlier_used_[0] * 3 / 2;
    const auto size = static_cast<std::uint32_t>(std::min<std::uint64_t>({used_ / 2, usual_page_size, max_page_size_}));
    return std::max(steady_page_size(), filling ? size : 0);
}

bool Pages::is_misfit(const Page& page) const {
    const std::uint32_t size = new_page_size();
    const bool too_large = page.size > 2 * size && page.size - page.used > size / 2;
    const std::uint64_t least = steady_page_size() >= usual_page_size ? usual_page_size : steady_page_size() / 2;
    return too_large || (page.size != 0 && page.size < least);
}

std::optional<std::uint32_t> Pages::snuggest_page(std::uint32_t words) const {
    std::optional<std::uint32_t> best;
    std::uint32_t least = 0;
    for (std::uint32_t page = 0; page < count(); ++page) {
        const std::uint32_t hole = page == emptying_ ? 0 : pages_[page].free.smallest_fit(words);
        if (hole == 0 || (best && hole >= least)) continue;
        best = page;
        least = hole;
    }
    return best;
}

Block Pages::take(std::uint32_t page, std::uint32_t words) {
    const std::uint32_t first = pages_[page].free.take(words);
    pages_[page].used += words;
    used_ += words;
    worth_trying_ = true;
    return {page, first, words};
}

Result<std::uint32_t> Pages::open(std::uint32_t words, std::uint32_t size) {
    if (words > max_page_size_ - header_words) {
        return Error{"a patch is larger than a storage block", ErrorKind::unsupported};
    }
    const auto page = static_cast<std::uint32_t>(std::ranges::find(pages_, 0U, &Page::size) - pages_.begin());
    if (page == count()) pages_.emplace_back();
    size = std::max(size, words + header_words);
    if (const Status status = device_.open_page(page, size); !status) return status.error();
    pages_[page].size = size;
    size_ += size;
    pages_[page].free.give(header_words, size - header_words);
    return page;
}

void Pages::close(std::uint32_t page) noexcept {
    device_.close_page(page);
    size_ -= pages_[page].size;
    pages_[page] = {};
    if (emptying_ == page) emptying_.reset();
}

Result<Block> Pages::allocate(std::uint32_t words) {
    const std::optional<std::uint32_t> page = snuggest_page(words);
    return page ? take(*page, words) : reserve(words);
}

Result<Block> Pages::reserve(std::uint32_t words) {
    const auto room = [&](std::uint32_t page) {
        return page >= count() || (page == emptying_ && closing_) ? 0 : pages_[page].free.largest();
    };
    if (room(reserving_) < words) {
        for (std::uint32_t page = 0; page < count(); ++page) {
            if (room(page) > room(reserving_)) reserving_ = page;
        }
    }
    if (room(reserving_) < words && emptying_ && pages_[*emptying_].free.largest() >= words) reserving_ = *emptying_;
    if (reserving_ >= count() || pages_[reserving_].free.largest() < words) {
        Result<std::uint32_t> page = open(words, new_page_size());
        if (!page && new_page_size() > words + header_words) page = open(words, 0);
        if (!page) return page.error();
        reserving_ = *page;
    }
    return take(reserving_, words);
}

Block Pages::shrink(const Block& block, std::uint32_t words) {
    // Left where it is, it would break up the room that the next reservations need.
    const std::optional<std::uint32_t> page = snuggest_page(words);
    if (page && (*page != block.page || words < block.words / 2)) {
        const Block moved = take(*page, words);
        free(block);
        return moved;
    }
    free({block.page, block.first + words, block.words - words});
    return {block.page, block.first, words};
}

void Pages::free(const Block& block) {
    Page& page = pages_[block.page];
    page.used -= block.words;
    used_ -= block.words;
    worth_trying_ = true;
    page.free.give(block.first, block.words);
}

void Pages::clear() noexcept {
    for (std::uint32_t page = 0; page < count(); ++page) close(page);
    pages_.clear();
    used_ = 0;
}

std::optional<std::uint32_t> Pages::choose_page_to_empty(bool at_rest) {
    if (--updates_until_sample_ < 0) {
        earlier_used_ = {earlier_used_[1], used_};
        updates_until_sample_ = updates_between_samples;
    }
    if (std::exchange(at_rest_, at_rest) != at_rest) worth_trying_ = true;
    const std::uint64_t allowed = at_rest ? 0 : std::uint64_t{new_page_size()} * 3 / 2;
    const auto spare = [&] { return size_ - used_; };
    wasteful_updates_ = spare() > allowed ? std::min(wasteful_updates_ + 1, tolerated_updates) : 0;
    updates_until_retry_ = std::max(updates_until_retry_ - 1, 0);
    const bool wasteful = wasteful_updates_ == tolerated_updates || spare() > 2 * allowed;
    for (std::uint32_t page = count(); page-- > 0;) {
        const bool unwanted = (wasteful && spare() > allowed) || is_misfit(pages_[page]);
        if (pages_[page].size != 0 && pages_[page].used == 0 && unwanted) close(page);
    }
    if (emptying_ || updates_until_retry_ > 0 || !worth_trying_) return std::nullopt;

    // Room that is scattered in holes is no use to a large patch, which would open another page.
    std::uint32_t largest_hole = 0;
    for (const Page& page : pages_) largest_hole = std::max(largest_hole, page.free.largest());
    const bool scattered = !at_rest && spare() - largest_hole > new_page_size() / 2;
    double emptiest = 1;
    for (std::uint32_t index = 0; index < count(); ++index) {
        const Page& page = pages_[index];
        // The others can take its patches only if there is more spare room in all than the whole page.
        const bool can_go = is_misfit(page) || (wasteful && spare() > std::max<std::uint64_t>(allowed, page.size));
        if (page.used == 0 || !(can_go || scattered)) continue;
        const double fullness = static_cast<double>(page.used) / page.size - (can_go ? 1 : 0);
        if (fullness >= emptiest) continue;
        emptiest = fullness;
        emptying_ = index;
        closing_ = can_go;
    }
    worth_trying_ = !emptying_;
    may_open_ = true;
    return emptying_;
}

void Pages::stop_emptying() {
    if (emptying_ && pages_[*emptying_].used != 0) updates_until_retry_ = updates_between_tries;
    emptying_.reset();
}

std::optional<Block> Pages::move_out(const Block& block) {
    std::optional<std::uint32_t> page = snuggest_page(block.words);
    if (!page && may_open_ && is_misfit(pages_[block.page])) {
        // A smaller page would be a misfit in its turn.
        const Result<std::uint32_t> opened = open(block.words, new_page_size());
        may_open_ = static_cast<bool>(opened);
        if (opened) page = *opened;
    }
    if (!page) return std::nullopt;
    const Block moved = take(*page, block.words);
    free(block);
    return moved;
}

}  // namespace sward::gpu
