// The Vulkan tests' own device, with one open command buffer and the images that they draw into.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "headless_device.hpp"
#include "picture/host.hpp"

namespace sward::testing {

class GpuImage {
public:
    GpuImage(VkFormat format, int width, int height, int samples = 0, int layers = 0);
    GpuImage(const GpuImage&) = delete;
    GpuImage& operator=(const GpuImage&) = delete;
    ~GpuImage();

    /// Moves it to a layout. That orders all its uses before and after, and the memory of nothing else.
    void settle(VkImageLayout to = VK_IMAGE_LAYOUT_GENERAL) const;
    /// Of a layer's colour or depth.
    std::vector<std::byte> read(std::size_t texel_bytes, int layer = 0) const;
    VkImageSubresourceLayers layer_of(int layer) const;

    vulkan::HostImage sampled;
    std::uint32_t id;  ///< Among the test's textures.
    VkImage image = VK_NULL_HANDLE;
    VkImageAspectFlags aspects;
    std::vector<VkImageView> attachments;  ///< By layer.

private:
    VkDeviceMemory memory_ = VK_NULL_HANDLE;
    mutable VkImageLayout layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
};

inline constexpr VkImageLayout copied_from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
inline constexpr VkImageLayout copied_to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

/// Mapped.
class GpuBuffer {
public:
    explicit GpuBuffer(std::size_t bytes);
    GpuBuffer(const GpuBuffer&) = delete;
    GpuBuffer& operator=(const GpuBuffer&) = delete;
    ~GpuBuffer();

    VkBuffer buffer = VK_NULL_HANDLE;
    std::byte* bytes = nullptr;

private:
    VkDeviceMemory memory_ = VK_NULL_HANDLE;
};

struct Target::Parts {
    std::vector<std::unique_ptr<GpuImage>> colours;
    std::vector<VkFormat> colour_formats;
    std::unique_ptr<GpuImage> depth;
};

/// What the picture tests have set, as OpenGL would keep it.
struct Drawing {
    const Target::Parts* target = nullptr;
    int layer = 0;
    Area viewport;
    bool flipped = false;
    std::optional<Area> scissor;
    std::array<float, 2> depth_range{0, 1};
    vulkan::DepthBias bias;
    std::optional<VkStencilOpState> stencil;
    std::optional<std::uint64_t> fragments;  ///< So far, while they are counted.

    vulkan::Target describe() const;
    /// Runs `record` in a rendering scope on the target.
    void render(const std::function<void()>& record);
};

class Gpu {
public:
    /// Each test has its own.
    static Status open();
    static void close();
    static Gpu* current();

    Gpu() = default;
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    ~Gpu();

    VkDevice device() const { return headless->host().device; }
    /// Submits `commands`, waits for them, and begins them again.
    void flush() const;
    VkDeviceMemory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags flags) const;

    std::unique_ptr<vulkan::HeadlessDevice> headless;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkQueryPool fragment_query = VK_NULL_HANDLE;
    VkDescriptorSetLayout host_layout = VK_NULL_HANDLE;
    VkDescriptorSet host_set = VK_NULL_HANDLE;
    std::unique_ptr<GpuBuffer> uniforms;
    std::unique_ptr<GpuBuffer> counter;
    std::map<std::uint32_t, const GpuImage*> textures;
    std::vector<std::unique_ptr<GpuImage>> kept_textures;
    Drawing drawing;

private:
    void make_commands();
    void make_host_set();

    VkCommandPool command_pool_ = VK_NULL_HANDLE;
    VkDescriptorPool descriptor_pool_ = VK_NULL_HANDLE;
};

inline Gpu& test_gpu() { return *Gpu::current(); }

/// The validation layers' warnings and errors since the test began.
std::vector<std::string>& validation_messages();

}  // namespace sward::testing
