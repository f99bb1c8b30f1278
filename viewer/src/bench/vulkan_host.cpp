#include <bit>
#include <functional>
#include <optional>
#include <vector>

#include <sward/vulkan/backend.hpp>

#include "bench/backend_host.hpp"
#include "headless_device.hpp"

namespace sward::viewer {
namespace {

constexpr std::uint32_t frames_in_flight = 2;
constexpr VkImageLayout sampled_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

struct Attachment {
    vulkan::HostImage sampled;
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_DEPTH_BIT;
    VkImageLayout drawn_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    VkImage image = VK_NULL_HANDLE;
    std::vector<VkImageView> layers{};
    std::uint32_t texture = 0;

    void move(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const {
        const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                           .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                           .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                           .oldLayout = from,
                                           .newLayout = to,
                                           .image = image,
                                           .subresourceRange = {aspect, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
        constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &barrier);
    }

    [[nodiscard]] VkRenderingAttachmentInfo attached(std::size_t layer, VkAttachmentLoadOp load) const {
        return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                .imageView = layers.at(layer),
                .imageLayout = drawn_layout,
                .loadOp = load};
    }

    [[nodiscard]] vulkan::Target as_depth() const {
        const auto [width, height] = sampled.extent;
        return {.viewport = {0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1},
                .scissor = {{}, sampled.extent},
                .depth_format = sampled.format};
    }
};

class VulkanHost final : public BackendHost {
public:
    explicit VulkanHost(std::unique_ptr<vulkan::HeadlessDevice> headless)
        : headless_(std::move(headless)), device_(headless_->host().device) {}
    VulkanHost(const VulkanHost&) = delete;
    VulkanHost& operator=(const VulkanHost&) = delete;
    ~VulkanHost() override {
        vkDeviceWaitIdle(device_);
        for (; !clean_ups_.empty(); clean_ups_.pop_back()) clean_ups_.back()();
    }

    Status open(const HostShape& shape) {
        auto backend = vulkan::Backend::create(
            {.device = headless_->host(), .frames_in_flight = frames_in_flight, .settings = shape.settings.render});
        if (!backend) return backend.error();
        backend_ = std::move(*backend);
        const VkExtent2D size{static_cast<std::uint32_t>(shape.size.width),
                              static_cast<std::uint32_t>(shape.size.height)};
        const auto side = static_cast<std::uint32_t>(shape.shadow_size);
        colour_ = {{.format = VK_FORMAT_R16G16B16A16_SFLOAT, .extent = size},
                   VK_IMAGE_ASPECT_COLOR_BIT,
                   VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
        depth_ = {{.format = VK_FORMAT_D32_SFLOAT, .extent = size}};
        maps_ = {{.format = VK_FORMAT_D16_UNORM, .extent = {side, side}, .layers = cascade_count}};
        for (Attachment* attachment : {&colour_, &depth_, &maps_}) make_image(*attachment);
        make_commands();
        return failure_;
    }

    std::string device() const override { return headless_->name(); }
    std::shared_ptr<Renderer> renderer() const override { return backend_.value().renderer(); }
    gl::BackendStats stats() const override { return backend_.value().stats(); }
    const HostCameras& cameras() const override { return cameras_; }
    Status set_look(LookHandle handle, const Look& look) override { return backend_.value().set_look(handle, look); }
    Status set_settings(const gl::RenderSettings& settings) override { return backend_.value().set_settings(settings); }

    Status catch_up(const gl::Frame& frame) override {
        if (Status status = submit([&](VkCommandBuffer commands) { return backend_.value().update(commands, frame); });
            !status)
            return status;
        note(vkDeviceWaitIdle(device_));
        return submit([&](VkCommandBuffer commands) { return backend_.value().note_idle(commands); });
    }

    Status draw(HostFrame frame) override {
        vulkan::Backend& backend = backend_.value();
        return submit([&](VkCommandBuffer commands) {
            Status status = backend.update(commands, frame.frame);
            if (status) status = backend.cull(commands, cameras_.main, frame.view);
            for (const Attachment* attachment : {&colour_, &depth_, &maps_})
                attachment->move(commands, VK_IMAGE_LAYOUT_UNDEFINED, attachment->drawn_layout);
            for (std::size_t i = 0; status && i < cameras_.casters.size(); ++i) {
                status = backend.cull_shadow(commands, cameras_.casters[i], frame.lights[i], cameras_.main);
                auto pass = backend.prepare(commands, cameras_.casters[i], maps_.as_depth(), {.pass = gl::Pass::depth});
                if (status) status = render(commands, nullptr, maps_, i, VK_ATTACHMENT_LOAD_OP_CLEAR, std::move(pass));
            }
            maps_.move(commands, maps_.drawn_layout, sampled_layout);
            if (status) status = render(commands, &colour_, depth_, 0, VK_ATTACHMENT_LOAD_OP_CLEAR, std::nullopt);
            colour_.move(commands, colour_.drawn_layout, colour_.drawn_layout);
            depth_.move(commands, depth_.drawn_layout, sampled_layout);
            vulkan::Target target = depth_.as_depth();
            target.colour_formats = {&colour_.sampled.format, 1};
            target.depth_texture = depth_.texture;
            frame.options.shadows.texture = maps_.texture;
            auto pass = backend.prepare(commands, cameras_.main, target, frame.options);
            depth_.move(commands, sampled_layout, depth_.drawn_layout);
            return status ? render(commands, &colour_, depth_, 0, VK_ATTACHMENT_LOAD_OP_LOAD, std::move(pass)) : status;
        });
    }

private:
    /// Keeps the first failure, and says whether there has been none.
    bool note(VkResult result) {
        if (failure_ && result < VK_SUCCESS)
            failure_ = Error{"Vulkan failed with VkResult " + std::to_string(result), ErrorKind::failed};
        return static_cast<bool>(failure_);
    }

    template <class Info, class Handle>
    Handle make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
        Handle handle = VK_NULL_HANDLE;
        if (failure_ && note(create(device_, &info, nullptr, &handle)))
            clean_ups_.emplace_back([this, destroy, handle] { destroy(device_, handle, nullptr); });
        return handle;
    }

    void make_image(Attachment& made) {
        const bool is_colour = made.aspect == VK_IMAGE_ASPECT_COLOR_BIT;
        const VkImageUsageFlags usage =
            is_colour ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
        const std::uint32_t layers = std::max(made.sampled.layers, 1U);
        made.image = make(vkCreateImage, vkDestroyImage,
                          VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                            .imageType = VK_IMAGE_TYPE_2D,
                                            .format = made.sampled.format,
                                            .extent = {made.sampled.extent.width, made.sampled.extent.height, 1},
                                            .mipLevels = 1,
                                            .arrayLayers = layers,
                                            .samples = VK_SAMPLE_COUNT_1_BIT,
                                            .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT});
        if (!failure_) return;
        VkMemoryRequirements needs{};
        vkGetImageMemoryRequirements(device_, made.image, &needs);
        VkPhysicalDeviceMemoryProperties memories{};
        vkGetPhysicalDeviceMemoryProperties(headless_->host().physical_device, &memories);
        // Vulkan promises that one of an image's types is on the device.
        while ((memories.memoryTypes[std::countr_zero(needs.memoryTypeBits)].propertyFlags &
                VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) == 0)
            needs.memoryTypeBits &= needs.memoryTypeBits - 1;
        const VkMemoryAllocateInfo request{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                           static_cast<std::uint32_t>(std::countr_zero(needs.memoryTypeBits))};
        VkDeviceMemory memory = make(vkAllocateMemory, vkFreeMemory, request);
        if (!failure_ || !note(vkBindImageMemory(device_, made.image, memory, 0))) return;
        const auto view_of = [&](VkImageViewType type, std::uint32_t first, std::uint32_t count) {
            return make(vkCreateImageView, vkDestroyImageView,
                        VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                              .image = made.image,
                                              .viewType = type,
                                              .format = made.sampled.format,
                                              .subresourceRange = {made.aspect, 0, 1, first, count}});
        };
        for (std::uint32_t i = 0; i < layers; ++i) made.layers.push_back(view_of(VK_IMAGE_VIEW_TYPE_2D, i, 1));
        made.sampled.view = made.sampled.layers == 0 ? made.layers[0] : view_of(VK_IMAGE_VIEW_TYPE_2D_ARRAY, 0, layers);
        if (!failure_) return;
        const Result<std::uint32_t> texture = backend_.value().add_texture(made.sampled);
        if (texture) made.texture = *texture;
        if (!texture) failure_ = texture.error();
    }

    void make_commands() {
        VkCommandPool pool =
            make(vkCreateCommandPool, vkDestroyCommandPool,
                 VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                         VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, headless_->queue_family()});
        const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, frames_in_flight};
        if (failure_) note(vkAllocateCommandBuffers(device_, &info, commands_.data()));
        for (VkFence& fence : fences_)
            fence = make(vkCreateFence, vkDestroyFence,
                         VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT});
    }

    Status submit(const std::function<Status(VkCommandBuffer)>& record) {
        const std::size_t slot = submissions_++ % frames_in_flight;
        const VkCommandBufferBeginInfo once{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        if (!failure_ || !note(vkWaitForFences(device_, 1, &fences_[slot], VK_TRUE, UINT64_MAX)) ||
            !note(vkResetFences(device_, 1, &fences_[slot])) || !note(vkBeginCommandBuffer(commands_[slot], &once))) {
            return failure_;
        }
        const Status recorded = record(commands_[slot]);
        const VkSubmitInfo info{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_[slot]};
        if (note(vkEndCommandBuffer(commands_[slot]))) note(vkQueueSubmit(headless_->queue(), 1, &info, fences_[slot]));
        return recorded ? failure_ : recorded;
    }

    /// One rendering scope, which only clears if it has no pass.
    Status render(VkCommandBuffer commands, const Attachment* colour, const Attachment& depth, std::size_t layer,
                  VkAttachmentLoadOp load, std::optional<Result<vulkan::PreparedPass>> pass) {
        if (pass && !*pass) return pass->error();
        const VkRenderingAttachmentInfo colours =
            colour != nullptr ? colour->attached(0, load) : VkRenderingAttachmentInfo{};
        const VkRenderingAttachmentInfo depths = depth.attached(layer, load);
        const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                   .renderArea = {{}, depth.sampled.extent},
                                   .layerCount = 1,
                                   .colorAttachmentCount = colour != nullptr ? 1U : 0U,
                                   .pColorAttachments = &colours,
                                   .pDepthAttachment = &depths};
        vkCmdBeginRendering(commands, &info);
        const Status drawn = pass ? backend_.value().draw(commands, std::move(**pass)) : Status{};
        vkCmdEndRendering(commands);
        return drawn;
    }

    std::unique_ptr<vulkan::HeadlessDevice> headless_;
    VkDevice device_;
    std::optional<vulkan::Backend> backend_;
    HostCameras cameras_;
    Attachment colour_;
    Attachment depth_;
    Attachment maps_;
    std::array<VkCommandBuffer, frames_in_flight> commands_{};
    std::array<VkFence, frames_in_flight> fences_{};
    std::size_t submissions_ = 0;
    std::vector<std::function<void()>> clean_ups_;
    Status failure_;
};

}  // namespace

Result<std::unique_ptr<BackendHost>> make_vulkan_host(const HostShape& shape) {
    auto headless = vulkan::HeadlessDevice::create();
    if (!headless) return headless.error();
    auto host = std::make_unique<VulkanHost>(std::move(*headless));
    if (Status opened = host->open(shape); !opened) return opened.error();
    return std::unique_ptr<BackendHost>(std::move(host));
}

}  // namespace sward::viewer
