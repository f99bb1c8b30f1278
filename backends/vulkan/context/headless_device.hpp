// A Vulkan device that needs no display. For Sward's own program and tests; it is not installed.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <memory>
#include <string>

#include "sward/vulkan/host.hpp"

namespace sward::vulkan {

struct HeadlessOptions {
    /// If set, the validation layers run, with synchronisation validation, and it is given their warnings and errors.
    std::function<void(const char* message)> validate{};
    /// A device's number, or a part of its name in any case. If empty, the variable SWARD_DEVICE says.
    std::string device{};
    Features features{};  ///< Beside those that Sward asks for.
};

class HeadlessDevice {
public:
    /// Takes the first device that can run the backend, real GPUs before software. A refusal lists the devices, and
    /// what is wrong with each.
    static Result<std::unique_ptr<HeadlessDevice>> create(const HeadlessOptions& options = {});
    HeadlessDevice() = default;
    HeadlessDevice(const HeadlessDevice&) = delete;
    HeadlessDevice& operator=(const HeadlessDevice&) = delete;
    ~HeadlessDevice();

    [[nodiscard]] const HostDevice& host() const { return host_; }
    [[nodiscard]] VkQueue queue() const { return queue_; }
    [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    Status make_instance();
    Status make_device(VkPhysicalDevice physical, Features features);

    std::function<void(const char*)> validate_;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    HostDevice host_{.get_instance_proc_addr = vkGetInstanceProcAddr};
    VkQueue queue_ = VK_NULL_HANDLE;
    std::uint32_t queue_family_ = 0;
    std::string name_;
};

}  // namespace sward::vulkan
