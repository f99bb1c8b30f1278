#include "gpu.hpp"

#include <algorithm>
#include <cstring>

namespace sward::testing {
namespace {

std::unique_ptr<Gpu> current_gpu;

void must_succeed(VkResult result) { ASSERT_EQ(result, VK_SUCCESS); }

VkImageAspectFlags aspects_of(VkFormat format) {
    if (format == VK_FORMAT_D32_SFLOAT_S8_UINT) return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    const bool is_depth = format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D16_UNORM;
    return is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

std::uint32_t unsigned_of(int value) { return static_cast<std::uint32_t>(value); }

}  // namespace

std::vector<std::string>& validation_messages() {
    static std::vector<std::string> messages;
    return messages;
}

Status Gpu::open() {
    validation_messages().clear();
    vulkan::HeadlessOptions options{
        .validate = [](const char* message) { validation_messages().emplace_back(message); }};
    options.features.core.fragmentStoresAndAtomics = options.features.core.occlusionQueryPrecise = VK_TRUE;
    auto headless = vulkan::HeadlessDevice::create(options);
    if (!headless) return headless.error();
    current_gpu = std::make_unique<Gpu>();
    current_gpu->headless = std::move(*headless);
    current_gpu->make_commands();
    current_gpu->make_host_set();
    return {};
}

void Gpu::close() {
    if (!current_gpu) return;
    current_gpu->kept_textures.clear();
    current_gpu->uniforms.reset();
    current_gpu->counter.reset();
    current_gpu.reset();
}

Gpu* Gpu::current() { return current_gpu.get(); }

Gpu::~Gpu() {
    vkDestroyCommandPool(device(), command_pool_, nullptr);
    vkDestroyDescriptorPool(device(), descriptor_pool_, nullptr);
    vkDestroyDescriptorSetLayout(device(), host_layout, nullptr);
    vkDestroyQueryPool(device(), fragment_query, nullptr);
}

void Gpu::make_commands() {
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, headless->queue_family()};
    must_succeed(vkCreateCommandPool(device(), &pool, nullptr, &command_pool_));
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, command_pool_,
                                          VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    must_succeed(vkAllocateCommandBuffers(device(), &one, &commands));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    must_succeed(vkBeginCommandBuffer(commands, &begin));
    const VkQueryPoolCreateInfo query{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_OCCLUSION, 1};
    must_succeed(vkCreateQueryPool(device(), &query, nullptr, &fragment_query));
}

void Gpu::make_host_set() {
    constexpr VkShaderStageFlags stages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    const std::array<VkDescriptorSetLayoutBinding, 2> bindings{
        {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stages}, {7, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stages}}};
    const VkDescriptorSetLayoutCreateInfo layout{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2,
                                                 bindings.data()};
    must_succeed(vkCreateDescriptorSetLayout(device(), &layout, nullptr, &host_layout));
    const std::array<VkDescriptorPoolSize, 2> sizes{{{bindings[0].descriptorType, 1}, {bindings[1].descriptorType, 1}}};
    const VkDescriptorPoolCreateInfo pool{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes.data()};
    must_succeed(vkCreateDescriptorPool(device(), &pool, nullptr, &descriptor_pool_));
    const VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, descriptor_pool_, 1,
                                          &host_layout};
    must_succeed(vkAllocateDescriptorSets(device(), &one, &host_set));
    uniforms = std::make_unique<GpuBuffer>(1024);
    counter = std::make_unique<GpuBuffer>(sizeof(std::uint32_t));
    for (const VkDescriptorSetLayoutBinding& binding : bindings) {
        const VkDescriptorBufferInfo buffer{(binding.binding == 0 ? uniforms : counter)->buffer, 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         nullptr,
                                         host_set,
                                         binding.binding,
                                         0,
                                         1,
                                         binding.descriptorType,
                                         nullptr,
                                         &buffer};
        vkUpdateDescriptorSets(device(), 1, &write, 0, nullptr);
    }
}

void Gpu::flush() const {
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
    must_succeed(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    must_succeed(vkQueueSubmit(headless->queue(), 1, &submit, VK_NULL_HANDLE));
    must_succeed(vkQueueWaitIdle(headless->queue()));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    must_succeed(vkBeginCommandBuffer(commands, &begin));
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags flags) const {
    VkPhysicalDeviceMemoryProperties properties{};
    vkGetPhysicalDeviceMemoryProperties(headless->host().physical_device, &properties);
    VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, requirements.size, 0};
    while ((requirements.memoryTypeBits >> info.memoryTypeIndex & 1U) == 0 ||
           (properties.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags) {
        ++info.memoryTypeIndex;
    }
    VkDeviceMemory memory = VK_NULL_HANDLE;
    must_succeed(vkAllocateMemory(device(), &info, nullptr, &memory));
    return memory;
}

GpuBuffer::GpuBuffer(std::size_t size) {
    VkDevice device = test_gpu().device();
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size,
                                  VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    must_succeed(vkCreateBuffer(device, &info, nullptr, &buffer));
    VkMemoryRequirements requirements{};
    vkGetBufferMemoryRequirements(device, buffer, &requirements);
    memory_ =
        test_gpu().allocate(requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    must_succeed(vkBindBufferMemory(device, buffer, memory_, 0));
    must_succeed(vkMapMemory(device, memory_, 0, size, 0, reinterpret_cast<void**>(&bytes)));
    std::memset(bytes, 0, size);
}

GpuBuffer::~GpuBuffer() {
    test_gpu().flush();
    vkDestroyBuffer(test_gpu().device(), buffer, nullptr);
    vkFreeMemory(test_gpu().device(), memory_, nullptr);
}

GpuImage::GpuImage(VkFormat format, int width, int height, int samples, int layers)
    : sampled{.format = format,
              .extent = {unsigned_of(width), unsigned_of(height)},
              .layers = unsigned_of(layers),
              .samples = static_cast<VkSampleCountFlagBits>(std::max(samples, 1)),
              .layout = VK_IMAGE_LAYOUT_GENERAL},
      id(test_gpu().textures.empty() ? 1 : test_gpu().textures.rbegin()->first + 1),
      aspects(aspects_of(format)) {
    Gpu& gpu = test_gpu();
    gpu.textures[id] = this;
    const bool is_colour = aspects == VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageUsageFlags attached =
        is_colour ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {sampled.extent.width, sampled.extent.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = std::max(sampled.layers, 1U),
                                 .samples = sampled.samples,
                                 .usage = attached | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                          VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    must_succeed(vkCreateImage(gpu.device(), &info, nullptr, &image));
    VkMemoryRequirements requirements{};
    vkGetImageMemoryRequirements(gpu.device(), image, &requirements);
    memory_ = gpu.allocate(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    must_succeed(vkBindImageMemory(gpu.device(), image, memory_, 0));
    const auto view_of = [&](VkImageViewType type, const VkImageSubresourceRange& range) {
        const VkImageViewCreateInfo view{
            VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, type, format, {}, range};
        VkImageView made = VK_NULL_HANDLE;
        must_succeed(vkCreateImageView(gpu.device(), &view, nullptr, &made));
        return made;
    };
    sampled.view = view_of(layers > 0 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                           {layer_of(0).aspectMask, 0, 1, 0, info.arrayLayers});
    for (std::uint32_t i = 0; i < info.arrayLayers; ++i)
        attachments.push_back(view_of(VK_IMAGE_VIEW_TYPE_2D, {aspects, 0, 1, i, 1}));
}

GpuImage::~GpuImage() {
    Gpu& gpu = test_gpu();
    gpu.flush();
    gpu.textures.erase(id);
    for (VkImageView view : attachments) vkDestroyImageView(gpu.device(), view, nullptr);
    vkDestroyImageView(gpu.device(), sampled.view, nullptr);
    vkDestroyImage(gpu.device(), image, nullptr);
    vkFreeMemory(gpu.device(), memory_, nullptr);
}

VkImageSubresourceLayers GpuImage::layer_of(int layer) const {
    return {aspects & ~VkImageAspectFlags{VK_IMAGE_ASPECT_STENCIL_BIT}, 0, unsigned_of(layer), 1};
}

void GpuImage::settle(VkImageLayout to) const {
    const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       nullptr,
                                       VK_ACCESS_MEMORY_WRITE_BIT,
                                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       std::exchange(layout_, to),
                                       to,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       image,
                                       {aspects, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(test_gpu().commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
}

std::vector<std::byte> GpuImage::read(std::size_t texel_bytes, int layer) const {
    const std::size_t size = texel_bytes * sampled.extent.width * sampled.extent.height;
    const GpuBuffer texels(size);
    const VkBufferImageCopy all{.imageSubresource = layer_of(layer),
                                .imageExtent = {sampled.extent.width, sampled.extent.height, 1}};
    settle(copied_from);
    vkCmdCopyImageToBuffer(test_gpu().commands, image, copied_from, texels.buffer, 1, &all);
    test_gpu().flush();
    return {texels.bytes, texels.bytes + size};
}

vulkan::Target Drawing::describe() const {
    const vulkan::HostImage& depth = target->depth->sampled;
    const Area cut = scissor.value_or(Area{0, 0, 1 << 20, 1 << 20});
    const auto [x, y, width, height] = viewport;
    const auto to_float = [](int value) { return static_cast<float>(value); };
    return {.viewport = {to_float(x), to_float(flipped ? y + height : y), to_float(width),
                         to_float(flipped ? -height : height), depth_range[0], depth_range[1]},
            .scissor = {{cut.x, cut.y},
                        {std::min(unsigned_of(cut.width), depth.extent.width - unsigned_of(cut.x)),
                         std::min(unsigned_of(cut.height), depth.extent.height - unsigned_of(cut.y))}},
            .colour_formats = target->colour_formats,
            .depth_format = depth.format,
            .stencil_format =
                (target->depth->aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0 ? depth.format : VK_FORMAT_UNDEFINED,
            .samples = depth.samples,
            .stencil = stencil,
            .depth_bias = bias,
            .depth_layer = unsigned_of(layer)};
}

void Drawing::render(const std::function<void()>& record) {
    const auto attach = [](const GpuImage& image, int its_layer) {
        image.settle();
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = image.attachments.at(unsigned_of(its_layer)),
                                         .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    };
    std::vector<VkRenderingAttachmentInfo> colours;
    colours.reserve(target->colours.size());
    for (const auto& colour : target->colours) colours.push_back(attach(*colour, 0));
    const VkRenderingAttachmentInfo depth = attach(*target->depth, layer);
    const bool has_stencil = (target->depth->aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0;
    const VkRenderingInfo info{
        VK_STRUCTURE_TYPE_RENDERING_INFO,           nullptr,        0,      {{}, target->depth->sampled.extent}, 1, 0,
        static_cast<std::uint32_t>(colours.size()), colours.data(), &depth, has_stencil ? &depth : nullptr};
    const Gpu& gpu = test_gpu();
    if (fragments) vkResetQueryPool(gpu.device(), gpu.fragment_query, 0, 1);
    vkCmdBeginRendering(gpu.commands, &info);
    if (fragments) vkCmdBeginQuery(gpu.commands, gpu.fragment_query, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    record();
    if (fragments) vkCmdEndQuery(gpu.commands, gpu.fragment_query, 0);
    vkCmdEndRendering(gpu.commands);
    if (!fragments) return;
    gpu.flush();
    std::uint64_t count = 0;
    must_succeed(vkGetQueryPoolResults(gpu.device(), gpu.fragment_query, 0, 1, sizeof count, &count, sizeof count,
                                       VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    *fragments += count;
}

}  // namespace sward::testing
