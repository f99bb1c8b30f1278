// Buffers and images with their memory, from the host's allocator or the driver.
#pragma once

#include <memory>

#include "device/resources.hpp"
#include "parts/api.hpp"

namespace sward::vulkan {

/// Gives an allocation back.
class Lease {
public:
    Lease() = default;
    Lease(Allocator& allocator, const Allocation& allocation) : allocator_(&allocator), allocation_(allocation) {}
    Lease(Lease&& other) noexcept { *this = std::move(other); }
    Lease& operator=(Lease&& other) noexcept {
        std::swap(allocator_, other.allocator_);
        std::swap(allocation_, other.allocation_);
        return *this;
    }
    ~Lease() {
        if (allocator_ != nullptr) allocator_->release(allocation_);
    }

    const Allocation* operator->() const { return &allocation_; }

private:
    Allocator* allocator_ = nullptr;
    Allocation allocation_;
};

struct BufferObject {
    Lease memory;
    Unique<VkBuffer> buffer;
};

/// An image, or a view of a buffer's texels.
struct TextureObject {
    Lease memory;
    Unique<VkImage> image;
    Unique<VkImageView> view;
    Unique<VkBufferView> texels;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;  ///< That it is kept in.
    VkImageSubresourceRange whole{};
};

enum class Placed : std::uint8_t { on_device, for_writing, for_reading, for_shaders_to_read };

class Memory {
public:
    Memory(const Api& api, std::shared_ptr<Allocator> hosts);

    Result<BufferObject> make_buffer(std::size_t bytes, VkBufferUsageFlags usage, Placed placed) const;
    /// Its layout is still undefined.
    Result<TextureObject> make_image(const gpu::TextureShape& shape) const;

private:
    Result<Lease> allocate(const MemoryRequest& request, const char* what) const;

    const Api& api_;
    std::shared_ptr<Allocator> allocator_;
};

}  // namespace sward::vulkan
