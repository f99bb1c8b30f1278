#include <string>

#include "driver/device.hpp"

namespace sward::vulkan {

void Device::copy(const gpu::Buffer& from, std::size_t from_offset, const gpu::Buffer& to, std::size_t to_offset,
                  std::size_t bytes) {
    if (bytes == 0) return;
    record([this, read = BufferRange{buffer_of(from), from_offset, bytes},
            written = BufferRange{buffer_of(to), to_offset, bytes}] {
        barriers_.before_copy(read, written);
        const VkBufferCopy region{read.offset, written.offset, read.bytes};
        api_.CmdCopyBuffer(commands_, read.buffer, written.buffer, 1, &region);
    });
}

void Device::copy(const gpu::Texture& from, const gpu::Texture& to, glm::uvec2 size) {
    const auto& source = object_of<TextureObject>(from);
    const auto& target = object_of<TextureObject>(to);
    constexpr VkImageSubresourceLayers first{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageCopy region{.srcSubresource = first, .dstSubresource = first, .extent = {size.x, size.y, 1}};
    constexpr VkImageLayout read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    barriers_.move(source.image.get(), source.whole, source.layout, read);
    barriers_.move(target.image.get(), target.whole, target.layout, written);
    api_.CmdCopyImage(commands_, source.image.get(), read, target.image.get(), written, 1, &region);
    barriers_.move(source.image.get(), source.whole, read, source.layout);
    barriers_.move(target.image.get(), target.whole, written, target.layout);
}

void Device::zero_word(const gpu::Buffer& buffer, std::size_t offset) {
    barriers_.before_copy({}, {buffer_of(buffer), offset, sizeof(std::uint32_t)});
    api_.CmdFillBuffer(commands_, buffer_of(buffer), offset, sizeof(std::uint32_t), 0);
}

void Device::bind_uniforms(const gpu::Uniforms& /*uniforms*/, std::span<const std::byte> block) {
    keep(descriptors_.set_uniforms(block));
}

void Device::bind_storage(std::uint32_t slot, const gpu::Buffer& buffer) {
    descriptors_.set_buffer(binding::first_storage + slot, buffer_of(buffer));
}

void Device::bind_texture(std::uint32_t slot, const gpu::Texture& texture, gpu::Sampler sampler) {
    const auto& object = object_of<TextureObject>(texture);
    if (object.texels.get() != VK_NULL_HANDLE) {
        descriptors_.set_texels(object.texels.get());
    } else {
        descriptors_.set_image(binding::first_texture + slot,
                               {samplers_.at(sampler).get(), object.view.get(), object.layout});
    }
}

void Device::bind_texture(std::uint32_t slot, gpu::HostTextureId texture, gpu::TextureKind /*kind*/,
                          gpu::Sampler sampler) {
    const HostImage* image = host_images_.find(texture);
    if (image == nullptr) {
        keep(Error{"texture " + std::to_string(static_cast<std::uint32_t>(texture)) +
                   " has been removed since the pass was prepared"});
        return;
    }
    descriptors_.set_image(binding::first_texture + slot, {samplers_.at(sampler).get(), image->view, image->layout});
}

void Device::bind_image(const gpu::Texture& texture) {
    const auto& object = object_of<TextureObject>(texture);
    descriptors_.set_image(binding::image, {VK_NULL_HANDLE, object.view.get(), object.layout});
}

bool Device::ready_to_dispatch(const gpu::Program& program) {
    const ProgramObject& object = program_of(program);
    if (!failure_ || !keep(descriptors_.bind(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, object.uses_host_sets())))
        return false;
    barriers_.before_dispatch();
    // Steps that write parts of one image may read its other parts, and a barrier knows of no parts.
    if (descriptors_.has(binding::image)) barriers_.request();
    if (std::exchange(pipeline_, object.compute_pipeline()) != object.compute_pipeline())
        api_.CmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    return true;
}

void Device::dispatch(const gpu::Program& program, glm::uvec2 groups) {
    if (ready_to_dispatch(program)) api_.CmdDispatch(commands_, groups.x, groups.y, 1);
}

void Device::dispatch(const gpu::Program& program, const gpu::Buffer& groups, std::size_t offset) {
    if (ready_to_dispatch(program)) api_.CmdDispatchIndirect(commands_, buffer_of(groups), offset);
}

}  // namespace sward::vulkan
