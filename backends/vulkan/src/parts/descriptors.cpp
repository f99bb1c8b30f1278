#include "parts/descriptors.hpp"

#include <algorithm>
#include <cstring>
#include <string>

namespace sward::vulkan {
namespace {

/// A frame with four cascades takes about one page.
constexpr std::uint32_t page_sets = 256;
constexpr std::size_t page_uniform_bytes = std::size_t{256} << 10;
constexpr std::size_t most_spare_pages = 4;
/// No device asks for more.
constexpr std::size_t uniform_alignment = 256;

VkDescriptorType type_of(std::uint32_t slot) {
    if (slot == binding::uniforms) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (slot < binding::first_texture) return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    if (slot < binding::texels) return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return slot == binding::texels ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

}  // namespace

Status Descriptors::create_layout(std::span<const VkDescriptorSetLayout> host_layouts) {
    if (std::ranges::count(host_layouts, VkDescriptorSetLayout{}) != 0) return Error{"one of host_set_layouts is null"};
    const std::uint32_t most = std::min(api_.properties.limits.maxBoundDescriptorSets, 32U) - 1;
    if (host_layouts.size() > most)
        return Error{"host_set_layouts has more than the " + std::to_string(most) + " that leave a set for Sward"};
    std::array<VkDescriptorSetLayoutBinding, binding::count> bindings{};
    for (std::uint32_t i = 0; i < binding::count; ++i) {
        bindings.at(i) = {i, type_of(i), 1,
                          VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT};
    }
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = binding::count,
                                              .pBindings = bindings.data()};
    Status status = set_layout_.create(api_, api_.CreateDescriptorSetLayout, api_.DestroyDescriptorSetLayout, set,
                                       "a set's layout");
    if (!status) return status;
    std::vector<VkDescriptorSetLayout> layouts(host_layouts.begin(), host_layouts.end());
    layouts.push_back(set_layout_.get());
    own_set_ = static_cast<std::uint32_t>(host_layouts.size());
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = own_set_ + 1,
                                          .pSetLayouts = layouts.data()};
    return layout_.create(api_, api_.CreatePipelineLayout, api_.DestroyPipelineLayout, info, "a pipeline layout");
}

Status Descriptors::set_host_sets(std::span<const VkDescriptorSet> sets,
                                  std::span<const std::uint32_t> dynamic_offsets) {
    if (sets.size() != own_set_) {
        return Error{"set_host_sets was given " + std::to_string(sets.size()) +
                     " sets, but BackendOptions::host_set_layouts has " + std::to_string(own_set_)};
    }
    if (std::ranges::count(sets, VkDescriptorSet{}) != 0) return Error{"one of the host's sets is null"};
    dynamic_offsets_.assign(dynamic_offsets.begin(), dynamic_offsets.end());
    host_sets_.assign(sets.begin(), sets.end());
    return {};
}

Status Descriptors::begin_call() {
    bound_.reset();
    changed_ = true;
    host_sets_bound_ = false;
    while (pages_.size() > 1 && timeline_.has_passed(pages_.front().last_use)) {
        api_.ResetDescriptorPool(api_.device, pages_.front().pool.get(), 0);
        spare_.splice(spare_.end(), pages_, pages_.begin());
    }
    while (spare_.size() > most_spare_pages) spare_.pop_back();
    return keep_spare_page();
}

Status Descriptors::keep_spare_page() {
    if (!spare_.empty()) return {};
    std::array<VkDescriptorPoolSize, binding::count> sizes{};
    for (std::uint32_t i = 0; i < binding::count; ++i) sizes.at(i) = {type_of(i), page_sets};
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = page_sets,
                                          .poolSizeCount = binding::count,
                                          .pPoolSizes = sizes.data()};
    Page page;
    Status status = page.pool.create(api_, api_.CreateDescriptorPool, api_.DestroyDescriptorPool, info, "descriptors");
    if (status) {
        status = gpu::assign(page.uniforms, memory_.make_buffer(page_uniform_bytes, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                                                                Placed::for_shaders_to_read));
    }
    if (status) spare_.push_back(std::move(page));
    return status;
}

Status Descriptors::turn_page() {
    if (Status status = keep_spare_page(); !status) return status;
    if (!pages_.empty()) pages_.back().last_use = timeline_.now();
    pages_.splice(pages_.end(), spare_, spare_.begin());
    sets_left_ = page_sets;
    bytes_left_ = page_uniform_bytes;
    return {};
}

void Descriptors::note(std::uint32_t binding) {
    bound_.set(binding);
    changed_ = true;
}

Status Descriptors::set_uniforms(std::span<const std::byte> block) {
    if (Status status = bytes_left_ < block.size() ? turn_page() : Status{}; !status) return status;
    const BufferObject& page = pages_.back().uniforms;
    const std::size_t offset = page_uniform_bytes - bytes_left_;
    std::memcpy(static_cast<std::byte*>(page.memory->mapped) + offset, block.data(), block.size());
    bytes_left_ = (bytes_left_ - block.size()) / uniform_alignment * uniform_alignment;
    buffers_[binding::uniforms] = {page.buffer.get(), offset, block.size()};
    note(binding::uniforms);
    return {};
}

void Descriptors::set_buffer(std::uint32_t binding, VkBuffer buffer) {
    buffers_.at(binding) = {buffer, 0, VK_WHOLE_SIZE};
    note(binding);
}

void Descriptors::set_image(std::uint32_t binding, const VkDescriptorImageInfo& image) {
    images_.at(binding) = image;
    note(binding);
}

void Descriptors::set_texels(VkBufferView texels) {
    texels_ = texels;
    note(binding::texels);
}

Status Descriptors::bind(VkCommandBuffer commands, VkPipelineBindPoint point, bool with_host_sets) {
    if (with_host_sets && !std::exchange(host_sets_bound_, true)) {
        api_.CmdBindDescriptorSets(commands, point, layout(), 0, own_set_, host_sets_.data(),
                                   static_cast<std::uint32_t>(dynamic_offsets_.size()), dynamic_offsets_.data());
    }
    if (!changed_) return {};
    if (Status status = sets_left_ == 0 ? turn_page() : Status{}; !status) return status;
    VkDescriptorSetLayout set_layout = set_layout_.get();
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           pages_.back().pool.get(), 1, &set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    if (Status status = api_.check(api_.AllocateDescriptorSets(api_.device, &info, &set), "descriptors"); !status)
        return status;
    --sets_left_;

    std::array<VkWriteDescriptorSet, binding::count> writes{};
    for (std::uint32_t i = 0; i < binding::count; ++i) {
        writes.at(i) = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                        .dstSet = set,
                        .dstBinding = i,
                        .descriptorCount = 1,
                        .descriptorType = type_of(i),
                        .pImageInfo = has(i) ? &images_.at(i) : &placeholders.image,
                        .pBufferInfo = has(i) ? &buffers_.at(i) : &placeholders.buffer,
                        .pTexelBufferView = has(i) ? &texels_ : &placeholders.texels};
    }
    api_.UpdateDescriptorSets(api_.device, binding::count, writes.data(), 0, nullptr);
    api_.CmdBindDescriptorSets(commands, point, layout(), own_set_, 1, &set, 0, nullptr);
    changed_ = false;
    return {};
}

std::size_t Descriptors::bytes() const { return (pages_.size() + spare_.size()) * page_uniform_bytes; }

}  // namespace sward::vulkan
