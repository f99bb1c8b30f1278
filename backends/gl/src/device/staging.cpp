#include "device/staging.hpp"

#include <algorithm>
#include <cstring>

namespace sward::gl {
namespace {

constexpr std::size_t page_bytes = std::size_t{1} << 20;
constexpr std::size_t pages_kept = 4;
constexpr std::size_t write_alignment = 256;

}  // namespace

Status Staging::write(const Buffer& to, std::size_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        if (Status status = room_ == 0 ? turn_page() : Status{}; !status) return status;
        const Page& page = pages_.back();
        const std::size_t start = page_bytes - room_;
        const std::size_t size = std::min(bytes.size(), room_);
        std::memcpy(page.mapped + start, bytes.data(), size);
        device_.gl.CopyNamedBufferSubData(page.buffer.name(), to.name(), static_cast<GLintptr>(start),
                                          static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(size));
        room_ = (room_ - size) / write_alignment * write_alignment;
        offset += size;
        bytes = bytes.subspan(size);
    }
    return {};
}

Status Staging::turn_page() {
    if (!pages_.empty()) pages_.back().last_read = Fence(device_);
    if (!pages_.empty() && pages_.front().last_read.passed()) {
        pages_.splice(pages_.end(), pages_, pages_.begin());
    } else {
        Result<MappedBuffer> page = make_mapped_buffer(device_, page_bytes, GL_MAP_WRITE_BIT);
        if (!page) return page.error();
        pages_.push_back({std::move(page->buffer), static_cast<std::byte*>(page->memory), {}});
    }
    room_ = page_bytes;
    return {};
}

void Staging::trim() {
    while (pages_.size() > pages_kept && pages_.front().last_read.passed()) pages_.pop_front();
}

}  // namespace sward::gl
