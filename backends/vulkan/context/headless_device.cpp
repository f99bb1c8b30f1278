#include "headless_device.hpp"

#include <algorithm>
#include <vector>

#include "device_choice.hpp"

namespace sward::vulkan {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL pass_on(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                       VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                       const VkDebugUtilsMessengerCallbackDataEXT* data, void* listener) {
    (*static_cast<std::function<void(const char*)>*>(listener))(data->pMessage);
    return VK_FALSE;
}

template <class Function>
Function from_instance(VkInstance instance, const char* name) {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

VkPhysicalDeviceProperties properties_of(VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device, &properties);
    return properties;
}

/// Real GPUs first.
std::vector<VkPhysicalDevice> list_devices(VkInstance instance) {
    std::uint32_t count = 32;
    std::vector<VkPhysicalDevice> devices(count);
    if (vkEnumeratePhysicalDevices(instance, &count, devices.data()) < VK_SUCCESS) return {};
    devices.resize(count);
    std::ranges::stable_sort(devices, {}, [](VkPhysicalDevice device) {
        return properties_of(device).deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    });
    return devices;
}

}  // namespace

HeadlessDevice::~HeadlessDevice() {
    if (host_.device != VK_NULL_HANDLE) vkDestroyDevice(host_.device, nullptr);
    if (messenger_ != VK_NULL_HANDLE) {
        from_instance<PFN_vkDestroyDebugUtilsMessengerEXT>(host_.instance, "vkDestroyDebugUtilsMessengerEXT")(
            host_.instance, messenger_, nullptr);
    }
    if (host_.instance != VK_NULL_HANDLE) vkDestroyInstance(host_.instance, nullptr);
}

Status HeadlessDevice::make_instance() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    constexpr VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &synchronisation};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pNext = validate_ ? &checks : nullptr,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = validate_ ? 1U : 0U,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = &extension};
    const VkResult result = vkCreateInstance(&info, nullptr, &host_.instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return Error{"Vulkan has no validation layers: install vulkan-validationlayers", ErrorKind::unsupported};
    if (result != VK_SUCCESS) {
        return Error{"Vulkan gives no instance (VkResult " + std::to_string(result) +
                         "): install a GPU driver, or mesa-vulkan-drivers",
                     ErrorKind::unsupported};
    }
    host_.debug_utils = true;
    if (!validate_) return {};
    const VkDebugUtilsMessengerCreateInfoEXT listening{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = pass_on,
        .pUserData = &validate_};
    const auto listen =
        from_instance<PFN_vkCreateDebugUtilsMessengerEXT>(host_.instance, "vkCreateDebugUtilsMessengerEXT");
    if (listen(host_.instance, &listening, nullptr, &messenger_) == VK_SUCCESS) return {};
    return Error{"the validation layers take no listener", ErrorKind::failed};
}

Status HeadlessDevice::make_device(VkPhysicalDevice physical, Features features) {
    if (Status status = request_features(vkGetInstanceProcAddr, host_.instance, physical, features); !status)
        return status;
    std::uint32_t count = 32;
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const auto family =
        std::ranges::find_if(families, [](const auto& each) { return (each.queueFlags & needed) == needed; });
    if (family == families.end()) return Error{"it has no queue for graphics and compute"};
    queue_family_ = static_cast<std::uint32_t>(family - families.begin());

    host_.features = features;
    features.v11.pNext = &features.v12;
    features.v12.pNext = &features.v13;
    constexpr float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, queue_family_, 1, &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features.v11,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .pEnabledFeatures = &features.core};
    if (const VkResult result = vkCreateDevice(physical, &info, nullptr, &host_.device); result != VK_SUCCESS)
        return Error{"vkCreateDevice gave VkResult " + std::to_string(result)};
    host_.physical_device = physical;
    vkGetDeviceQueue(host_.device, queue_family_, 0, &queue_);
    return {};
}

Result<std::unique_ptr<HeadlessDevice>> HeadlessDevice::create(const HeadlessOptions& options) {
    auto headless = std::make_unique<HeadlessDevice>();
    headless->validate_ = options.validate;
    if (Status status = headless->make_instance(); !status) return status.error();
    const std::vector<VkPhysicalDevice> devices = list_devices(headless->host_.instance);
    gpu::DeviceChoice choice("Vulkan", options.device);
    for (std::size_t number = 0; number < devices.size(); ++number) {
        headless->name_ = properties_of(devices[number]).deviceName;
        const bool wanted = choice.allows(number, headless->name_);
        const Status made = wanted ? headless->make_device(devices[number], options.features) : Status{};
        if (wanted && made) return headless;
        choice.pass_over(number, "is " + headless->name_ + (made ? "" : " (" + made.error().message + ")"));
    }
    return choice.refusal();
}

}  // namespace sward::vulkan
