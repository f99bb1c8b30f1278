// The host's device as the backend sees it: a private table of functions, and the owner of a handle.
#pragma once

#include <string_view>
#include <utility>

#include "sward/vulkan/host.hpp"

// clang-format off
#define SWARD_INSTANCE_FUNCTIONS(X) \
    X(GetDeviceProcAddr) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceFormatProperties)

#define SWARD_DEVICE_FUNCTIONS(X) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) \
    X(CreateBufferView) X(DestroyBufferView) \
    X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements) X(BindImageMemory) \
    X(CreateImageView) X(DestroyImageView) X(CreateSampler) X(DestroySampler) \
    X(CreateShaderModule) X(DestroyShaderModule) X(CreateComputePipelines) X(CreateGraphicsPipelines) X(DestroyPipeline) \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) X(DestroyPipelineLayout) \
    X(CreateDescriptorPool) X(DestroyDescriptorPool) X(ResetDescriptorPool) X(AllocateDescriptorSets) \
    X(UpdateDescriptorSets) \
    X(CreateQueryPool) X(DestroyQueryPool) X(ResetQueryPool) X(GetQueryPoolResults) X(CmdWriteTimestamp) \
    X(CmdPipelineBarrier) X(CmdCopyBuffer) X(CmdCopyImage) X(CmdCopyBufferToImage) X(CmdFillBuffer) \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdBindIndexBuffer) X(CmdBindVertexBuffers) \
    X(CmdDispatch) X(CmdDispatchIndirect) X(CmdDraw) X(CmdDrawIndexedIndirect) \
    X(CmdSetViewport) X(CmdSetScissor) X(CmdSetDepthWriteEnable) X(CmdSetDepthCompareOp) \
    X(CmdSetDepthBiasEnable) X(CmdSetDepthBias) X(CmdSetStencilTestEnable) X(CmdSetStencilOp) \
    X(CmdSetStencilCompareMask) X(CmdSetStencilWriteMask) X(CmdSetStencilReference) \
    /* The scatterer alone submits. */ \
    X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) X(AllocateCommandBuffers) X(BeginCommandBuffer) \
    X(EndCommandBuffer) X(QueueSubmit) X(QueueWaitIdle)
// clang-format on

namespace sward::vulkan {

struct Api {
#define SWARD_DECLARE(name) PFN_vk##name name = nullptr;
    SWARD_INSTANCE_FUNCTIONS(SWARD_DECLARE)
    SWARD_DEVICE_FUNCTIONS(SWARD_DECLARE)
    SWARD_DECLARE(CmdBeginDebugUtilsLabelEXT)  ///< This and the next may be null.
    SWARD_DECLARE(CmdEndDebugUtilsLabelEXT)
#undef SWARD_DECLARE

    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};
    mutable bool lost = false;
    bool clamps_depth_bias = false;  ///< The device was made with depthBiasClamp.

    /// Enough to ask about the physical device. A refusal names what is null.
    Status open_instance(PFN_vkGetInstanceProcAddr get, VkInstance instance, VkPhysicalDevice physical);
    Status open_device(const HostDevice& host);

    /// Turns a result into an error that says what `failed`, and notes a lost device.
    Status check(VkResult result, std::string_view failed) const;

    [[nodiscard]] VkFormatFeatureFlags features_of(VkFormat format) const;
};

/// Destroys a handle at once. The table must outlive it.
template <class Handle>
class Unique {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Unique() = default;
    Unique(const Api& api, Destroy destroy, Handle handle) : device_(api.device), destroy_(destroy), handle_(handle) {}
    Unique(Unique&& other) noexcept { *this = std::move(other); }
    Unique& operator=(Unique&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(destroy_, other.destroy_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Unique() {
        if (handle_ != VK_NULL_HANDLE) destroy_(device_, handle_, nullptr);
    }

    /// Calls one of Vulkan's vkCreate functions.
    template <class Info>
    Status create(const Api& api,
                  VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                  Destroy destroy, const Info& info, std::string_view what) {
        Handle handle = VK_NULL_HANDLE;
        const VkResult result = make(api.device, &info, nullptr, &handle);
        if (result == VK_SUCCESS) *this = Unique(api, destroy, handle);
        return api.check(result, what);
    }

    [[nodiscard]] Handle get() const { return handle_; }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
    Handle handle_ = VK_NULL_HANDLE;
};

}  // namespace sward::vulkan
