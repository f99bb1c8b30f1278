// What is bound, and the descriptor sets and uniform blocks that carry it to each dispatch and draw.
#pragma once

#include <array>
#include <bitset>
#include <list>
#include <span>
#include <vector>

#include "parts/memory.hpp"
#include "parts/timeline.hpp"
#include "spirv/bindings.hpp"

namespace sward::vulkan {

/// They fill the bindings that a shader doesn't use. Vulkan lets those be left unwritten, but lavapipe reads them.
struct Placeholders {
    VkDescriptorBufferInfo buffer{};
    VkDescriptorImageInfo image{};
    VkBufferView texels = VK_NULL_HANDLE;
};

class Descriptors {
public:
    Descriptors(const Api& api, const Memory& memory, const Timeline& timeline)
        : api_(api), memory_(memory), timeline_(timeline) {}

    Placeholders placeholders;

    Status create_layout(std::span<const VkDescriptorSetLayout> host_layouts);
    [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
    [[nodiscard]] std::uint32_t host_set_count() const { return own_set_; }

    Status set_host_sets(std::span<const VkDescriptorSet> sets, std::span<const std::uint32_t> dynamic_offsets);
    [[nodiscard]] bool has_host_sets() const { return !host_sets_.empty(); }

    /// Starts one of the host's calls: forgets what is bound, and sets room aside, so that a lack of it is found before
    /// anything is recorded.
    Status begin_call();

    Status set_uniforms(std::span<const std::byte> block);
    void set_buffer(std::uint32_t binding, VkBuffer buffer);
    void set_image(std::uint32_t binding, const VkDescriptorImageInfo& image);
    void set_texels(VkBufferView texels);
    void forget(std::uint32_t binding) {
        changed_ = changed_ || has(binding);
        bound_.reset(binding);
    }
    [[nodiscard]] bool has(std::uint32_t binding) const { return bound_.test(binding); }

    /// For the next dispatch or draw.
    Status bind(VkCommandBuffer commands, VkPipelineBindPoint point, bool with_host_sets);

    [[nodiscard]] std::size_t bytes() const;

private:
    struct Page {
        Unique<VkDescriptorPool> pool;
        BufferObject uniforms;
        Period last_use{};
    };

    Status keep_spare_page();
    Status turn_page();
    void note(std::uint32_t binding);

    const Api& api_;
    const Memory& memory_;
    const Timeline& timeline_;
    Unique<VkDescriptorSetLayout> set_layout_;
    Unique<VkPipelineLayout> layout_;
    std::uint32_t own_set_ = 0;
    std::vector<VkDescriptorSet> host_sets_;
    std::vector<std::uint32_t> dynamic_offsets_;

    std::list<Page> pages_;  ///< The oldest first, and the one that is being filled last.
    std::list<Page> spare_;
    std::uint32_t sets_left_ = 0;  ///< In the last.
    std::size_t bytes_left_ = 0;

    std::bitset<binding::count> bound_;
    bool changed_ = true;
    bool host_sets_bound_ = false;
    std::array<VkDescriptorBufferInfo, binding::count> buffers_{};
    std::array<VkDescriptorImageInfo, binding::count> images_{};
    VkBufferView texels_ = VK_NULL_HANDLE;
};

}  // namespace sward::vulkan
