#include "driver/device.hpp"

#include <algorithm>
#include <string>

#include "parts/features.hpp"

namespace sward::vulkan {
namespace {

struct PeriodMark final : gpu::Resource {
    explicit PeriodMark(Period now) : period(now) {}
    Period period;
};

}  // namespace

Device::Device(const Api& api, const HostDevice& host, std::uint32_t frames_in_flight)
    : api_(api), memory_(api_, host.allocator), timeline_(frames_in_flight) {
    const VkPhysicalDeviceLimits& most = api.properties.limits;
    // Every driver can make one allocation of this size.
    constexpr std::size_t largest_allocation = std::size_t{1} << 30;
    limits = {.max_storage_bytes = std::min<std::size_t>(most.maxStorageBufferRange, largest_allocation),
              .max_texel_rows = most.maxTexelBufferElements,
              .wide_atomics = has_wide_atomics(host.features),
              .timestamps = most.timestampComputeAndGraphics == VK_TRUE};
}

Result<std::shared_ptr<Device>> Device::open(const HostDevice& host, std::uint32_t frames_in_flight,
                                             std::span<const VkDescriptorSetLayout> host_layouts) {
    Api api;
    Status status = api.open_device(host);
    if (status) status = check_features(api, host.features);
    if (status) status = detail::check_range("frames_in_flight", static_cast<float>(frames_in_flight), 1, 8);
    if (!status) return status.error();
    auto device = std::make_shared<Device>(api, host, frames_in_flight);
    status = device->descriptors_.create_layout(host_layouts);
    if (status) status = device->make_samplers();
    if (status) status = device->make_placeholders();
    if (!status) return status.error();
    return device;
}

Status Device::check() {
    const char* advice = ": make a new backend and give its renderer to the system";
    if (api_.lost) return Error{std::string("the Vulkan device is lost") + advice, ErrorKind::failed};
    if (broken_by_)
        return Error{"the backend had to leave commands out (" + broken_by_->message + ")" + advice, ErrorKind::failed};
    return {};
}

Status Device::begin_call(VkCommandBuffer commands, Recording recording, const RenderScope* scope) {
    if (commands == VK_NULL_HANDLE) return Error{"the command buffer is null"};
    Status status = check();
    if (!status) return status;
    commands_ = commands;
    recording_ = recording;
    scope_ = scope;
    pipeline_ = VK_NULL_HANDLE;
    if (recording == Recording::work) {
        barriers_.enter(commands);
        timeline_.record_postponed();
    }
    return descriptors_.begin_call();
}

Status Device::end_call() {
    if (commands_ != VK_NULL_HANDLE && recording_ == Recording::work) {
        barriers_.leave();
        if (!failure_) broken_by_ = failure_.error();
    }
    commands_ = VK_NULL_HANDLE;
    scope_ = nullptr;
    const Status failure = std::exchange(failure_, {});
    const Status usable = check();
    return usable ? failure : usable;
}

bool Device::keep(const Status& status) {
    if (failure_) failure_ = status;
    return static_cast<bool>(failure_);
}

std::optional<gpu::HostTexture> Device::describe(gpu::HostTextureId texture) const {
    return host_images_.describe(texture);
}

std::string_view Device::name_of(gpu::TextureKind kind) const {
    if (kind == gpu::TextureKind::flat) return "2D view";
    return kind == gpu::TextureKind::layered ? "2D array view" : "multisampled 2D view";
}

// Clip y = -1 is the first row in memory, as it is from OpenGL's lower left, unless the viewport turns it over.
gpu::ClipOrigin Device::clip_origin() const {
    return scope_->viewport.height < 0 ? gpu::ClipOrigin::upper_left : gpu::ClipOrigin::lower_left;
}

gpu::Fence Device::insert_fence() { return gpu::Fence(std::make_unique<PeriodMark>(timeline_.now())); }
bool Device::has_passed(const gpu::Fence& fence) { return timeline_.has_passed(fence.as<PeriodMark>().period); }

void Device::write_timestamp(gpu::Timestamp& timestamp) noexcept { timestamps_.write(commands_, timeline_, timestamp); }

std::optional<double> Device::milliseconds_between(const gpu::Timestamp& begin, const gpu::Timestamp& end) {
    return timestamps_.milliseconds_between(timeline_, begin, end);
}

void Device::open_group(const char* name) {
    const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, name};
    if (api_.CmdBeginDebugUtilsLabelEXT != nullptr) api_.CmdBeginDebugUtilsLabelEXT(commands_, &label);
}

void Device::close_group() noexcept {
    if (api_.CmdEndDebugUtilsLabelEXT != nullptr) api_.CmdEndDebugUtilsLabelEXT(commands_);
}

}  // namespace sward::vulkan
