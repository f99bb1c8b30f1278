#include "parts/api.hpp"

#include <string>

namespace sward::vulkan {
namespace {

/// Fills in a table's entries, and keeps the names of those that are not found.
template <class Owner, class Get>
class Loader {
public:
    Loader(Get get, Owner owner) : get_(get), owner_(owner) {}

    template <class Function>
    void load(Function& function, const char* name) {
        function = reinterpret_cast<Function>(get_(owner_, name));
        if (function == nullptr) missing_ += (missing_.empty() ? "" : ", ") + std::string(name);
    }

    [[nodiscard]] Status status() const {
        if (missing_.empty()) return {};
        return Error{"Vulkan gives null for " + missing_ + ": the instance has to ask for version 1.3",
                     ErrorKind::unsupported};
    }

private:
    Get get_;
    Owner owner_;
    std::string missing_;
};

}  // namespace

#define SWARD_LOAD(name) loader.load(name, "vk" #name);

Status Api::open_instance(PFN_vkGetInstanceProcAddr get, VkInstance instance, VkPhysicalDevice physical) {
    if (get == nullptr) return Error{"get_instance_proc_addr is null"};
    if (instance == VK_NULL_HANDLE) return Error{"instance is null"};
    if (physical == VK_NULL_HANDLE) return Error{"physical_device is null"};
    Loader loader(get, instance);
    SWARD_INSTANCE_FUNCTIONS(SWARD_LOAD)
    if (Status status = loader.status(); !status) return status;
    physical_device = physical;
    GetPhysicalDeviceProperties(physical, &properties);
    if (properties.apiVersion >= VK_API_VERSION_1_3) return {};
    return Error{std::string(properties.deviceName) + " has Vulkan " +
                     std::to_string(VK_API_VERSION_MAJOR(properties.apiVersion)) + "." +
                     std::to_string(VK_API_VERSION_MINOR(properties.apiVersion)) + ", not 1.3",
                 ErrorKind::unsupported};
}

Status Api::open_device(const HostDevice& host) {
    if (Status status = open_instance(host.get_instance_proc_addr, host.instance, host.physical_device); !status)
        return status;
    if (host.device == VK_NULL_HANDLE) return Error{"device is null"};
    device = host.device;
    pipeline_cache = host.pipeline_cache;
    clamps_depth_bias = host.features.core.depthBiasClamp == VK_TRUE;
    if (host.debug_utils) {
        Loader loader(host.get_instance_proc_addr, host.instance);
        SWARD_LOAD(CmdBeginDebugUtilsLabelEXT)
        SWARD_LOAD(CmdEndDebugUtilsLabelEXT)
        if (!loader.status()) return Error{"debug_utils is set, but the instance lacks VK_EXT_debug_utils"};
    }
    Loader loader(GetDeviceProcAddr, device);
    SWARD_DEVICE_FUNCTIONS(SWARD_LOAD)
    return loader.status();
}

#undef SWARD_LOAD

Status Api::check(VkResult result, std::string_view failed) const {
    if (result >= VK_SUCCESS) return {};
    const std::string what(failed);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return Error{"out of GPU memory for " + what, ErrorKind::out_of_memory};
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY) return Error{"out of memory for " + what, ErrorKind::out_of_memory};
    lost = lost || result == VK_ERROR_DEVICE_LOST;
    return Error{result == VK_ERROR_DEVICE_LOST
                     ? "the Vulkan device is lost, as was seen at " + what
                     : "Vulkan failed at " + what + " with VkResult " + std::to_string(result),
                 ErrorKind::failed};
}

VkFormatFeatureFlags Api::features_of(VkFormat format) const {
    VkFormatProperties answer{};
    GetPhysicalDeviceFormatProperties(physical_device, format, &answer);
    return answer.optimalTilingFeatures;
}

}  // namespace sward::vulkan
