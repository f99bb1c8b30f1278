#include "device/staging.hpp"

#include <algorithm>
#include <cstring>

#include "device/device.hpp"

namespace sward::gpu {
namespace {

constexpr std::size_t page_bytes = std::size_t{1} << 20;
constexpr std::size_t pages_kept = 4;
constexpr std::size_t spare_pages = 2;
constexpr std::size_t write_alignment = 256;

}  // namespace

Status Staging::write(const Buffer& to, std::size_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        if (Status status = room_ == 0 ? turn_page() : Status{}; !status) return status;
        const Page& page = pages_.back();
        const std::size_t start = page_bytes - room_;
        const std::size_t size = std::min(bytes.size(), room_);
        std::memcpy(page.mapped.memory + start, bytes.data(), size);
        device_.copy(page.mapped.buffer, start, to, offset, size);
        room_ = (room_ - size) / write_alignment * write_alignment;
        offset += size;
        bytes = bytes.subspan(size);
    }
    return {};
}

Status Staging::turn_page() {
    if (!pages_.empty()) pages_.back().last_read = device_.insert_fence();
    if (idle_.empty()) reclaim(0);
    if (idle_.empty()) {
        Result<MappedBuffer> page = device_.make_mapped_buffer(page_bytes, Mapping::for_writing);
        if (!page) return page.error();
        idle_.push_back({std::move(*page), {}});
    }
    pages_.splice(pages_.end(), idle_, idle_.begin());
    room_ = page_bytes;
    return {};
}

void Staging::reclaim(std::size_t except_newest) {
    const auto has_been_read = [&](const Page& page) { return page.last_read && device_.has_passed(page.last_read); };
    while (pages_.size() > except_newest && has_been_read(pages_.front())) {
        idle_.splice(idle_.end(), pages_, pages_.begin());
    }
}

void Staging::trim() {
    reclaim(1);
    // A steady stream keeps pages for the frames to come: making one stalls the driver.
    const std::size_t wanted = std::max(pages_kept, pages_.size() + (pages_.size() > 1 ? spare_pages : 0));
    while (!idle_.empty() && pages_.size() + idle_.size() > wanted) idle_.pop_front();
}

}  // namespace sward::gpu
