#include "parts/memory.hpp"

#include <string>

#include "device/uploads.hpp"

namespace sward::vulkan {
namespace {

/// The backend holds a few hundred objects at most, far below the 4,096 allocations that every driver allows.
class DriverAllocator final : public Allocator {
public:
    explicit DriverAllocator(const Api& api) : api_(api) {
        api.GetPhysicalDeviceMemoryProperties(api.physical_device, &properties_);
    }

    std::optional<Allocation> allocate(const MemoryRequest& request) override {
        for (const VkMemoryPropertyFlags wanted : {request.required | request.preferred, request.required}) {
            for (std::uint32_t type = 0; type < properties_.memoryTypeCount; ++type) {
                // AMD lists device-coherent types even if the feature that they need is off.
                const VkMemoryPropertyFlags tested = wanted | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
                const bool suits = (request.requirements.memoryTypeBits >> type & 1U) != 0 &&
                                   (properties_.memoryTypes[type].propertyFlags & tested) == wanted;
                if (const auto allocation = suits ? allocate_from(type, request) : std::nullopt) return allocation;
            }
        }
        return std::nullopt;
    }

    void release(const Allocation& allocation) noexcept override {
        api_.FreeMemory(api_.device, allocation.memory, nullptr);
    }

private:
    std::optional<Allocation> allocate_from(std::uint32_t type, const MemoryRequest& request) {
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, request.requirements.size,
                                        type};
        Allocation allocation;
        if (!api_.check(api_.AllocateMemory(api_.device, &info, nullptr, &allocation.memory), "memory"))
            return std::nullopt;
        if ((request.required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) == 0) return allocation;
        if (api_.MapMemory(api_.device, allocation.memory, 0, VK_WHOLE_SIZE, 0, &allocation.mapped) == VK_SUCCESS)
            return allocation;
        release(allocation);
        return std::nullopt;
    }

    const Api& api_;
    VkPhysicalDeviceMemoryProperties properties_{};
};

VkFormat format_of(gpu::TexelFormat format) {
    switch (format) {
        case gpu::TexelFormat::srgb: return VK_FORMAT_R8G8B8A8_SRGB;
        case gpu::TexelFormat::one_float: return VK_FORMAT_R32_SFLOAT;
        case gpu::TexelFormat::four_words: return VK_FORMAT_R32G32B32A32_UINT;
        case gpu::TexelFormat::depth: break;
    }
    return VK_FORMAT_D16_UNORM;
}

}  // namespace

Memory::Memory(const Api& api, std::shared_ptr<Allocator> hosts)
    : api_(api), allocator_(hosts ? std::move(hosts) : std::make_shared<DriverAllocator>(api)) {}

Result<Lease> Memory::allocate(const MemoryRequest& request, const char* what) const {
    const std::optional<Allocation> allocation = allocator_->allocate(request);
    if (!allocation) return gpu::out_of_gpu_memory(what, request.requirements.size);
    Lease lease(*allocator_, *allocation);
    if (allocation->memory == VK_NULL_HANDLE) return Error{"the allocator gave a null VkDeviceMemory"};
    if (allocation->offset % request.requirements.alignment != 0)
        return Error{"the allocator gave a misaligned offset"};
    if ((request.required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0 && allocation->mapped == nullptr)
        return Error{"the allocator gave host-visible memory without mapping it"};
    return lease;
}

Result<BufferObject> Memory::make_buffer(std::size_t bytes, VkBufferUsageFlags usage, Placed placed) const {
    BufferObject made;
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage};
    Status status = made.buffer.create(api_, api_.CreateBuffer, api_.DestroyBuffer, info, "a buffer");
    if (!status) return status.error();
    MemoryRequest request{.required = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    if (placed != Placed::on_device)
        request.required = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    if (placed == Placed::for_shaders_to_read) request.preferred = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    if (placed == Placed::for_reading) request.preferred = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    api_.GetBufferMemoryRequirements(api_.device, made.buffer.get(), &request.requirements);
    status = gpu::assign(made.memory, allocate(request, "buffer"));
    if (status) {
        status =
            api_.check(api_.BindBufferMemory(api_.device, made.buffer.get(), made.memory->memory, made.memory->offset),
                       "a buffer");
    }
    if (!status) return status.error();
    return made;
}

Result<TextureObject> Memory::make_image(const gpu::TextureShape& shape) const {
    const bool is_depth = shape.format == gpu::TexelFormat::depth;
    const bool is_written = !is_depth && shape.format != gpu::TexelFormat::srgb;
    TextureObject made{
        .layout = is_written ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
        .whole = {is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, shape.levels, 0, 1}};
    VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                           .imageType = VK_IMAGE_TYPE_2D,
                           .format = format_of(shape.format),
                           .extent = {shape.size.x, shape.size.y, 1},
                           .mipLevels = shape.levels,
                           .arrayLayers = 1,
                           .samples = VK_SAMPLE_COUNT_1_BIT,
                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (is_written) info.usage |= VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (const std::uint32_t most = api_.properties.limits.maxImageDimension2D;
        shape.size.x > most || shape.size.y > most)
        return Error{"a texture is wider or higher than the device's " + std::to_string(most) + " texels",
                     ErrorKind::unsupported};
    Status status = made.image.create(api_, api_.CreateImage, api_.DestroyImage, info, "a texture");
    if (!status) return status.error();
    MemoryRequest request{.required = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, .for_image = true};
    api_.GetImageMemoryRequirements(api_.device, made.image.get(), &request.requirements);
    status = gpu::assign(made.memory, allocate(request, "texture"));
    if (status) {
        status = api_.check(
            api_.BindImageMemory(api_.device, made.image.get(), made.memory->memory, made.memory->offset), "a texture");
    }
    const VkImageViewCreateInfo view{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = made.image.get(),
        .viewType = shape.kind == gpu::TextureKind::layered ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .format = info.format,
        .subresourceRange = made.whole};
    if (status) status = made.view.create(api_, api_.CreateImageView, api_.DestroyImageView, view, "a texture");
    if (!status) return status.error();
    return made;
}

}  // namespace sward::vulkan
