#include "parts/features.hpp"

#include <array>
#include <string>

#include "support/layout.hpp"
#include "sward/detail/errors.hpp"

namespace sward::vulkan {
namespace {

struct NamedFeature {
    const char* name;
    VkBool32* value;
};

auto needed_in(Features& features) {
#define SWARD_FEATURE(part, name) \
    NamedFeature { #name, &features.part.name }
    return std::array{SWARD_FEATURE(core, multiDrawIndirect),
                      SWARD_FEATURE(core, drawIndirectFirstInstance),
                      SWARD_FEATURE(core, depthClamp),
                      SWARD_FEATURE(core, independentBlend),
                      SWARD_FEATURE(core, sampleRateShading),
                      SWARD_FEATURE(v11, shaderDrawParameters),
                      SWARD_FEATURE(v12, hostQueryReset),
                      SWARD_FEATURE(v13, dynamicRendering),
                      SWARD_FEATURE(v13, shaderDemoteToHelperInvocation)};
#undef SWARD_FEATURE
}

/// The names of what is lacking, or nothing.
std::string lacking(const Api& api, Features features) {
    std::string names;
    const auto need = [&](bool present, const std::string& name) {
        if (!present) names += (names.empty() ? "" : ", ") + name;
    };
    for (const NamedFeature& feature : needed_in(features)) need(*feature.value == VK_TRUE, feature.name);
    // Vulkan promises less of these than the shaders use.
    const VkPhysicalDeviceLimits& limits = api.properties.limits;
    constexpr std::uint32_t invocations = 256;
    need(limits.maxComputeWorkGroupInvocations >= invocations && limits.maxComputeWorkGroupSize[0] >= invocations,
         "work groups of " + std::to_string(invocations));
    need(limits.maxPerStageDescriptorStorageBuffers >= gpu::layout::storage_binding_count,
         std::to_string(gpu::layout::storage_binding_count) + " storage buffers in a stage");
    return names;
}

}  // namespace

Status check_features(const Api& api, const Features& enabled) {
    const std::string names = lacking(api, enabled);
    if (names.empty()) return {};
    return Error{"HostDevice::features lacks " + names + ": make the device with what request_features gives",
                 ErrorKind::unsupported};
}

Status request_features(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                        VkPhysicalDevice physical_device, Features& features) {
    return detail::without_exceptions([&]() -> Status {
        Api api;
        if (Status status = api.open_instance(get_instance_proc_addr, instance, physical_device); !status)
            return status;
        Features offered;
        offered.v11.pNext = &offered.v12;
        offered.v12.pNext = &offered.v13;
        VkPhysicalDeviceFeatures2 query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &offered.v11};
        api.GetPhysicalDeviceFeatures2(physical_device, &query);
        offered.core = query.features;
        if (const std::string names = lacking(api, offered); !names.empty())
            return Error{std::string(api.properties.deviceName) + " lacks " + names, ErrorKind::unsupported};

        for (const NamedFeature& feature : needed_in(features)) *feature.value = VK_TRUE;
        if (has_wide_atomics(offered)) features.core.shaderInt64 = features.v12.shaderBufferInt64Atomics = VK_TRUE;
        return {};
    });
}

}  // namespace sward::vulkan
