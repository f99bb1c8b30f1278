// The barriers between the backend's own commands. Each is recorded when a command needs it, so neighbours merge.
#pragma once

#include <array>
#include <cstddef>

#include "parts/api.hpp"

namespace sward::vulkan {

struct BufferRange {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    VkDeviceSize bytes = 0;
};

class Barriers {
public:
    explicit Barriers(const Api& api) : api_(api) {}

    /// Starts one of the host's calls. Earlier draws may be reading what it writes.
    void enter(VkCommandBuffer commands);
    /// Leaves all that the call wrote ready for draws, for the next call and for the CPU.
    void leave();

    /// `read` may be of no buffer.
    void before_copy(const BufferRange& read, const BufferRange& written) noexcept;
    /// Changes an image's layout, between all its uses before and all those after.
    void move(VkImage image, const VkImageSubresourceRange& range, VkImageLayout from, VkImageLayout to) const;
    /// Dispatches overlap unless `request` comes between them.
    void before_dispatch() noexcept;
    void request() { requested_ = true; }

private:
    void record(VkPipelineStageFlags next_stages, VkAccessFlags next_accesses) noexcept;
    void order_work() noexcept;

    const Api& api_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    bool worked_ = false;  ///< In this call.
    // Since the last barrier:
    bool drawn_ = false;
    bool dispatched_ = false;
    bool requested_ = false;
    std::array<BufferRange, 128> copied_{};  ///< Each copy's range that is read, then the one that is written.
    std::size_t ranges_ = 0;
};

}  // namespace sward::vulkan
