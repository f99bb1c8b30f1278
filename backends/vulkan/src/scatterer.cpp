#include "driver/device.hpp"
#include "passes/tile_scatterer.hpp"
#include "sward/detail/errors.hpp"
#include "sward/vulkan/scatter.hpp"

namespace sward::vulkan {

struct Scatterer::Parts {
    Parts(std::shared_ptr<Device> opened, VkQueue its_queue) : device(std::move(opened)), queue(its_queue) {}

    std::shared_ptr<Device> device;
    const Api& api = device->api();
    VkQueue queue;
    Unique<VkCommandPool> pool;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    gpu::TileScatterer scatterer{*device, [this] {
                                     const Status status = run_commands();
                                     return status ? begin_commands() : status;
                                 }};
    bool is_recording = false;

    Status make_commands(std::uint32_t family) {
        const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = family};
        if (Status made = pool.create(api, api.CreateCommandPool, api.DestroyCommandPool, info, "commands"); !made)
            return made;
        const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool.get(),
                                              VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        return api.check(api.AllocateCommandBuffers(api.device, &one, &commands), "commands");
    }

    Status begin_commands() {
        const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        Status status = api.check(api.ResetCommandPool(api.device, pool.get(), 0), "commands");
        if (status) status = api.check(api.BeginCommandBuffer(commands, &info), "commands");
        is_recording = static_cast<bool>(status);
        return status ? device->begin_call(commands, Recording::work, nullptr) : status;
    }

    Status run_commands() {
        if (!std::exchange(is_recording, false)) return {};
        const VkSubmitInfo submit{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
        Status status = device->end_call();
        if (status) status = api.check(api.EndCommandBuffer(commands), "commands");
        if (status) status = api.check(api.QueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "a submission");
        if (status) status = api.check(api.QueueWaitIdle(queue), "a wait");
        if (status) device->timeline().note_idle();
        return status;
    }
};

Scatterer::Scatterer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Scatterer::Scatterer(Scatterer&&) noexcept = default;
Scatterer& Scatterer::operator=(Scatterer&&) noexcept = default;
Scatterer::~Scatterer() = default;

Result<Scatterer> Scatterer::create(const HostDevice& device, VkQueue queue, std::uint32_t queue_family) {
    return detail::without_exceptions([&]() -> Result<Scatterer> {
        if (queue == VK_NULL_HANDLE) return Error{"queue is null"};
        Result<std::shared_ptr<Device>> opened = Device::open(device, 1, {});
        if (!opened) return opened.error();
        auto parts = std::make_unique<Parts>(std::move(*opened), queue);
        if (Status status = parts->make_commands(queue_family); !status) return status.error();
        return Scatterer(std::move(parts));
    });
}

Result<std::vector<std::vector<Instance>>> Scatterer::scatter(std::span<const GroundTile> tiles, Tally* tally) {
    using Instances = Result<std::vector<std::vector<Instance>>>;
    Instances instances = detail::without_exceptions([&]() -> Instances {
        if (Status status = parts_->begin_commands(); !status) return status.error();
        return parts_->scatterer.scatter(tiles, tally);
    });
    const Status ended = detail::without_exceptions([&] { return parts_->run_commands(); });
    if (instances && !ended) return ended.error();
    return instances;
}

double Scatterer::shader_ms() const { return parts_->scatterer.shader_ms(); }

}  // namespace sward::vulkan
