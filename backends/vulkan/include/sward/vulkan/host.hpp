// What a Vulkan host tells Sward of its device, its images and its rendering scopes. Sward calls Vulkan only through
// the host's vkGetInstanceProcAddr, and links no loader.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sward/api.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward::vulkan {

/// Sward neither reads nor sets the pNext members.
struct Features {
    Features() {
        v11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
        v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
        v13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
    }

    VkPhysicalDeviceFeatures core{};
    VkPhysicalDeviceVulkan11Features v11{};
    VkPhysicalDeviceVulkan12Features v12{};
    VkPhysicalDeviceVulkan13Features v13{};
};

/// Call it before vkCreateDevice, with an instance of version 1.3. It turns on the features that Sward needs, and those
/// that it gains from if the device has them, and turns none off. A refusal names all that the device lacks.
SWARD_API Status request_features(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                  VkPhysicalDevice physical_device, Features& features);

struct MemoryRequest {
    VkMemoryRequirements requirements{};
    VkMemoryPropertyFlags required = 0;
    VkMemoryPropertyFlags preferred = 0;
    bool for_image = false;  ///< Of optimal tiling, and otherwise for a buffer.
};

struct Allocation {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    void* mapped = nullptr;  ///< The byte at `offset`, until it is freed, if the memory had to be host-visible.
    void* user = nullptr;    ///< The allocator's own.
};

/// It is called on the thread that calls the backend, until the backend, its cameras and its passes are all gone.
class SWARD_API Allocator {
public:
    virtual ~Allocator() = default;
    /// Nothing if there is no such memory.
    virtual std::optional<Allocation> allocate(const MemoryRequest& request) = 0;
    /// The GPU has finished with it.
    virtual void release(const Allocation& allocation) noexcept = 0;
};

/// The handles must outlive all that is made with them.
struct HostDevice {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    Features features{};                              ///< Those that the device was made with.
    std::shared_ptr<Allocator> allocator{};           ///< With none, each object has a vkAllocateMemory of its own.
    VkPipelineCache pipeline_cache = VK_NULL_HANDLE;  ///< Or none.
    bool debug_utils = false;  ///< The instance has VK_EXT_debug_utils, which `render.debug_groups` needs.
};

/// From the whole text of a shader to SPIR-V, or to an error that holds the compiler's log. It is called during
/// `add_shading` and `set_plant_hooks`, and by the first pass that has a shading receive from a 2D shadow map. The same
/// text always stands for the same SPIR-V, so it may answer from a cache. glslang_compiler.hpp has one.
using GlslCompiler =
    std::function<Result<std::vector<std::uint32_t>>(VkShaderStageFlagBits stage, const std::string& glsl)>;

/// An image that Sward may sample: shadow maps, occluders, a target's depth or ground colour.
struct HostImage {
    VkImageView view = VK_NULL_HANDLE;  ///< Of one level, and of the depth aspect alone if it has depth.
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D extent{};
    std::uint32_t layers = 0;  ///< Of a VK_IMAGE_VIEW_TYPE_2D_ARRAY, or 0 for a VK_IMAGE_VIEW_TYPE_2D.
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;  ///< That it is in whenever Sward reads it.
    /// For occluders: they were drawn through a viewport of negative height, and with this minDepth and maxDepth.
    bool flipped = false;
    std::array<float, 2> depth_range{0.0F, 1.0F};
};

/// As vkCmdSetDepthBias takes it.
struct DepthBias {
    float constant = 0.0F;
    float clamp = 0.0F;  ///< Any other value needs the depthBiasClamp feature.
    float slope = 0.0F;
};

/// The rendering scope that a pass will be drawn in. Its view mask is 0.
struct Target {
    VkViewport viewport{};  ///< Its height may be negative.
    VkRect2D scissor{};     ///< Within the render area.
    /// Of every colour attachment, as in VkPipelineRenderingCreateInfo. Read during the call only.
    std::span<const VkFormat> colour_formats{};
    VkFormat depth_format = VK_FORMAT_UNDEFINED;
    VkFormat stencil_format = VK_FORMAT_UNDEFINED;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    std::optional<VkStencilOpState> stencil{};  ///< The test, for both faces.
    DepthBias depth_bias{};                     ///< For shadow cameras.
    /// For DrawOptions::antialias: the depth attachment, from Backend::add_texture, and its layer.
    std::uint32_t depth_texture = 0;
    std::uint32_t depth_layer = 0;
    /// For a host without dynamic rendering. It must live as long as the backend.
    VkRenderPass render_pass = VK_NULL_HANDLE;
    std::uint32_t subpass = 0;
};

}  // namespace sward::vulkan

#pragma pop_macro("Status")
