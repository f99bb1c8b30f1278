#include "parts/barriers.hpp"

namespace sward::vulkan {
namespace {

constexpr VkPipelineStageFlags work_stages =
    VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
constexpr VkPipelineStageFlags draw_stages =
    VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
constexpr VkAccessFlags work_writes = VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_SHADER_WRITE_BIT;
constexpr VkAccessFlags work_accesses =
    work_writes | VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_INDIRECT_COMMAND_READ_BIT;

bool overlap(const BufferRange& a, const BufferRange& b) {
    return a.buffer == b.buffer && a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
}

}  // namespace

void Barriers::enter(VkCommandBuffer commands) {
    commands_ = commands;
    drawn_ = true;
}

void Barriers::leave() {
    if (!worked_) return;
    record(work_stages | draw_stages | VK_PIPELINE_STAGE_HOST_BIT,
           work_accesses | VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_HOST_READ_BIT);
    worked_ = false;
}

void Barriers::record(VkPipelineStageFlags next_stages, VkAccessFlags next_accesses) noexcept {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, work_writes, next_accesses};
    api_.CmdPipelineBarrier(commands_, work_stages | (drawn_ ? draw_stages : 0), next_stages, 0, 1, &barrier, 0,
                            nullptr, 0, nullptr);
    drawn_ = dispatched_ = requested_ = false;
    ranges_ = 0;
}

void Barriers::order_work() noexcept { record(work_stages, work_accesses); }

void Barriers::before_copy(const BufferRange& read, const BufferRange& written) noexcept {
    bool must_wait = drawn_ || dispatched_ || requested_ || ranges_ == copied_.size();
    for (std::size_t i = 0; i < ranges_; ++i) {
        must_wait = must_wait || overlap(copied_[i], written) || (i % 2 == 1 && overlap(copied_[i], read));
    }
    if (must_wait) order_work();
    copied_[ranges_++] = read;
    copied_[ranges_++] = written;
    worked_ = true;
}

void Barriers::move(VkImage image, const VkImageSubresourceRange& range, VkImageLayout from, VkImageLayout to) const {
    constexpr VkPipelineStageFlags users =
        VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = work_writes,
        .dstAccessMask = work_writes | VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_SHADER_READ_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = range};
    api_.CmdPipelineBarrier(commands_, users, users, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

void Barriers::before_dispatch() noexcept {
    if (drawn_ || requested_ || ranges_ != 0) order_work();
    worked_ = dispatched_ = true;
}

}  // namespace sward::vulkan
