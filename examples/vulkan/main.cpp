// A walk over endless hills in Vulkan. Chunks stream in and out, and a mound ahead rises and falls under its grass.
// `sward_vulkan_example FRAMES WIDTH` ends after that many frames, and says what it drew.
#include <GLFW/glfw3.h>

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <map>

#include <sward/asio/thread_pool.hpp>
#include <sward/heightfield.hpp>
#include <sward/presets.hpp>
#include <sward/system.hpp>
#include <sward/vulkan/backend.hpp>
#include <sward/vulkan/glslang_compiler.hpp>

namespace sv = sward::vulkan;
#define TYPE(name) VK_STRUCTURE_TYPE_##name
#define CREATING(name) VK_STRUCTURE_TYPE_##name##_CREATE_INFO, nullptr, 0

namespace {

void check(const auto& outcome) {
    if (outcome) return;
    std::fprintf(stderr, "sward_vulkan_example: %s\n", outcome.error().message.c_str());
    std::exit(1);
}
void check(VkResult result) {
    if (result < 0) check(sward::Status(sward::Error{"VkResult " + std::to_string(result)}));
}
auto value_of(auto result) {
    check(result);
    return *std::move(result);
}

constexpr std::uint32_t frames_in_flight = 2;
constexpr VkFormat colour_format = VK_FORMAT_B8G8R8A8_SRGB;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkImageLayout attached = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout sampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

// The ground is one formula, here and in its vertex shader. A chunk is 32 x 32 quads of 2 m.
std::shared_ptr<const sward::Surface> chunk_at(int column, int row, float mound) {
    auto heights = std::make_shared<std::vector<float>>();
    for (int post = 0; post < 33 * 33; ++post) {
        const glm::vec2 at(column * 64 + post % 33 * 2, row * 64 + post / 33 * 2);
        heights->push_back(5 * std::sin(at.x / 41) * std::cos(at.y / 57) +
                           mound * std::max(1 - glm::distance(at, {32, 32}) / 12, 0.0F));
    }
    return value_of(sward::Heightfield::create({.origin = {column * 64.0, row * 64.0},
                                                .spacing = {2, 2},
                                                .posts = {33, 33},
                                                .heights = sward::Samples<float>{*heights},
                                                .owner = heights}));
}

struct GroundBlock {
    glm::mat4 to_clip;
    glm::vec3 eye;
    float mound;
};
const std::string ground_head =
    "#version 460\nlayout(push_constant) uniform Ground { mat4 to_clip; vec3 eye; float mound; };\n";
const std::string ground_vertex = ground_head + R"(layout(location = 0) out vec3 position;
void main() {  // An instance is a row of quads, split as Sward expects.
    vec2 at = 2.0 * (floor(eye.xz / 2.0) + vec2(gl_VertexIndex / 2, gl_InstanceIndex + 1 - gl_VertexIndex % 2) - 128.0);
    float height = 5.0 * sin(at.x / 41.0) * cos(at.y / 57.0) + mound * max(1.0 - distance(at, vec2(32.0)) / 12.0, 0.0);
    position = vec3(at.x, height, at.y) - eye;
    gl_Position = to_clip * vec4(position, 1.0);
})";
const std::string haze = R"(layout(location = 0) out vec4 colour;
void expose(vec3 light, vec3 position) {
    colour = vec4(mix(light / (light + 0.6), vec3(0.5, 0.62, 0.78), smoothstep(20.0, 250.0, length(position))), 1.0);
})";
const std::string ground_fragment = ground_head + std::string(sv::field_glsl()) + haze + R"(
layout(location = 0) in vec3 position;
void main() {
    vec3 normal = normalize(cross(dFdy(position), dFdx(position)));
    SwardFarGround ground = SwardFarGround(vec4(0.11, 0.17, 0.035, 1.0), 0.6, position, normal, 200.0, 0.0);
    expose(sward_far_ground(ground, vec3(0.0), normalize(vec3(0.45, 0.75, 0.48)), vec3(2.2, 2.05, 1.8), vec3(0.42, 0.52, 0.68)), position);
})";

// What any Vulkan program has: a device, a swapchain with a depth buffer, and frames in flight.
struct Gpu {
    sv::HostDevice host{.get_instance_proc_addr = vkGetInstanceProcAddr};
    VkSurfaceKHR surface{};
    VkQueue queue{};
    VkCommandPool pool{};
    std::array<VkCommandBuffer, frames_in_flight> commands{};
    std::array<VkFence, frames_in_flight> finished{};
    std::array<VkSemaphore, frames_in_flight> acquired{};

    explicit Gpu(GLFWwindow* window) {
        const VkApplicationInfo application{.sType = TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
        VkInstanceCreateInfo instance{.sType = TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
        instance.ppEnabledExtensionNames = glfwGetRequiredInstanceExtensions(&instance.enabledExtensionCount);
        check(vkCreateInstance(&instance, nullptr, &host.instance));
        check(glfwCreateWindowSurface(host.instance, window, nullptr, &surface));
        std::uint32_t one = 1;
        check(vkEnumeratePhysicalDevices(host.instance, &one, &host.physical_device));

        // Sward says which features it needs, and is told which the device was made with.
        check(sv::request_features(vkGetInstanceProcAddr, host.instance, host.physical_device, host.features));
        host.features.v13.synchronization2 = VK_TRUE;
        sv::Features chain = host.features;
        chain.v11.pNext = &chain.v12;
        chain.v12.pNext = &chain.v13;
        const float priority = 1;
        const char* const swapchains = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
        const VkDeviceQueueCreateInfo first_queue{CREATING(DEVICE_QUEUE), 0, 1, &priority};
        const VkDeviceCreateInfo device{
            TYPE(DEVICE_CREATE_INFO), &chain.v11, 0, 1, &first_queue, 0, nullptr, 1, &swapchains, &chain.core};
        check(vkCreateDevice(host.physical_device, &device, nullptr, &host.device));
        vkGetDeviceQueue(host.device, 0, 0, &queue);

        const VkCommandPoolCreateInfo resettable{TYPE(COMMAND_POOL_CREATE_INFO), nullptr,
                                                 VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
        check(vkCreateCommandPool(host.device, &resettable, nullptr, &pool));
        const VkCommandBufferAllocateInfo buffers{
            TYPE(COMMAND_BUFFER_ALLOCATE_INFO), nullptr, pool, {}, frames_in_flight};
        check(vkAllocateCommandBuffers(host.device, &buffers, commands.data()));
        const VkFenceCreateInfo passed{TYPE(FENCE_CREATE_INFO), nullptr, VK_FENCE_CREATE_SIGNALED_BIT};
        for (VkFence& fence : finished) check(vkCreateFence(host.device, &passed, nullptr, &fence));
        for (VkSemaphore& semaphore : acquired) semaphore = make_semaphore();
    }

    [[nodiscard]] VkSemaphore make_semaphore() const {
        const VkSemaphoreCreateInfo info{TYPE(SEMAPHORE_CREATE_INFO)};
        VkSemaphore semaphore{};
        check(vkCreateSemaphore(host.device, &info, nullptr, &semaphore));
        return semaphore;
    }
};

struct Attachment {
    VkImage image{};
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageView view{};
    VkSemaphore drawn{};

    void make_view(VkDevice device, VkFormat format) {
        const VkImageViewCreateInfo info{CREATING(IMAGE_VIEW), image, VK_IMAGE_VIEW_TYPE_2D, format, {},
                                         {aspect, 0, 1, 0, 1}};
        check(vkCreateImageView(device, &info, nullptr, &view));
    }
    void move(VkCommandBuffer commands, VkImageLayout from, VkImageLayout to) const {
        VkImageMemoryBarrier barrier{
            .sType = TYPE(IMAGE_MEMORY_BARRIER), .oldLayout = from, .newLayout = to, .image = image};
        barrier.srcAccessMask = barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
        barrier.subresourceRange = {aspect, 0, 1, 0, 1};
        constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &barrier);
    }
};

struct Screen {
    VkExtent2D size;
    VkSwapchainKHR swapchain{};
    std::vector<Attachment> colours;
    Attachment depth{.aspect = VK_IMAGE_ASPECT_DEPTH_BIT};

    Screen(const Gpu& gpu, VkExtent2D wanted) : size(wanted) {
        VkDevice device = gpu.host.device;
        VkSurfaceCapabilitiesKHR offered{};
        check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu.host.physical_device, gpu.surface, &offered));
        if (offered.currentExtent.width != UINT32_MAX) size = offered.currentExtent;
        const VkSwapchainCreateInfoKHR info{.sType = TYPE(SWAPCHAIN_CREATE_INFO_KHR),
                                            .surface = gpu.surface,
                                            .minImageCount = offered.minImageCount,
                                            .imageFormat = colour_format,
                                            .imageExtent = size,
                                            .imageArrayLayers = 1,
                                            .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                            .preTransform = offered.currentTransform,
                                            .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                            .presentMode = VK_PRESENT_MODE_FIFO_KHR};
        check(vkCreateSwapchainKHR(device, &info, nullptr, &swapchain));
        std::uint32_t count = 0;
        check(vkGetSwapchainImagesKHR(device, swapchain, &count, nullptr));
        std::vector<VkImage> images(count);
        check(vkGetSwapchainImagesKHR(device, swapchain, &count, images.data()));
        for (VkImage image : images)
            colours.emplace_back(Attachment{.image = image, .drawn = gpu.make_semaphore()})
                .make_view(device, colour_format);

        VkImageCreateInfo image{CREATING(IMAGE), VK_IMAGE_TYPE_2D, depth_format, {size.width, size.height, 1}, 1, 1};
        image.samples = VK_SAMPLE_COUNT_1_BIT;
        image.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
        check(vkCreateImage(device, &image, nullptr, &depth.image));
        VkMemoryRequirements needs{};
        vkGetImageMemoryRequirements(device, depth.image, &needs);
        VkPhysicalDeviceMemoryProperties kinds{};
        vkGetPhysicalDeviceMemoryProperties(gpu.host.physical_device, &kinds);
        std::uint32_t kind = 0;  // Vulkan promises a device-local one for every image.
        while ((needs.memoryTypeBits >> kind & 1U) == 0 ||
               (kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) == 0)
            ++kind;
        const VkMemoryAllocateInfo request{TYPE(MEMORY_ALLOCATE_INFO), nullptr, needs.size, kind};
        VkDeviceMemory memory{};
        check(vkAllocateMemory(device, &request, nullptr, &memory));
        check(vkBindImageMemory(device, depth.image, memory, 0));
        depth.make_view(device, depth_format);
    }

    void begin(VkCommandBuffer commands, std::uint32_t index, VkAttachmentLoadOp load) const {
        const auto attach = [&](VkImageView view, VkClearValue clear) {
            return VkRenderingAttachmentInfo{.sType = TYPE(RENDERING_ATTACHMENT_INFO),
                                             .imageView = view,
                                             .imageLayout = attached,
                                             .loadOp = load,
                                             .clearValue = clear};
        };
        const VkRenderingAttachmentInfo colour = attach(colours[index].view, {{{0.5F, 0.62F, 0.78F, 1}}});
        const VkRenderingAttachmentInfo depths = attach(depth.view, {.depthStencil = {1, 0}});
        const VkRenderingInfo info{TYPE(RENDERING_INFO), nullptr, 0, {{}, size}, 1, 0, 1, &colour, &depths};
        vkCmdBeginRendering(commands, &info);
    }
};

struct GroundPipeline {
    VkPipelineLayout layout{};
    VkPipeline pipeline{};

    GroundPipeline(VkDevice device, const sv::Target& target) {
        const auto stage = [&](VkShaderStageFlagBits kind, const std::string& glsl) {
            const std::vector<std::uint32_t> words = value_of(sv::compile_with_glslang(kind, glsl));
            const VkShaderModuleCreateInfo code{CREATING(SHADER_MODULE), 4 * words.size(), words.data()};
            VkPipelineShaderStageCreateInfo info{CREATING(PIPELINE_SHADER_STAGE), kind, {}, "main"};
            check(vkCreateShaderModule(device, &code, nullptr, &info.module));
            return info;
        };
        const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, ground_vertex),
                                stage(VK_SHADER_STAGE_FRAGMENT_BIT, ground_fragment)};
        const VkPushConstantRange block{VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof(GroundBlock)};
        const VkPipelineLayoutCreateInfo constants{CREATING(PIPELINE_LAYOUT), 0, nullptr, 1, &block};
        check(vkCreatePipelineLayout(device, &constants, nullptr, &layout));
        const VkPipelineVertexInputStateCreateInfo input{TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)};
        const VkPipelineInputAssemblyStateCreateInfo strips{CREATING(PIPELINE_INPUT_ASSEMBLY_STATE),
                                                            VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
        const VkPipelineViewportStateCreateInfo viewport{CREATING(PIPELINE_VIEWPORT_STATE), 1, &target.viewport, 1,
                                                         &target.scissor};
        const VkPipelineRasterizationStateCreateInfo raster{.sType = TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
                                                            .lineWidth = 1};
        const VkPipelineMultisampleStateCreateInfo samples{CREATING(PIPELINE_MULTISAMPLE_STATE), target.samples};
        const VkPipelineDepthStencilStateCreateInfo depth{CREATING(PIPELINE_DEPTH_STENCIL_STATE), VK_TRUE, VK_TRUE,
                                                          VK_COMPARE_OP_LESS};
        const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xf};
        const VkPipelineColorBlendStateCreateInfo blend{CREATING(PIPELINE_COLOR_BLEND_STATE), VK_FALSE, {}, 1, &opaque};
        const VkPipelineRenderingCreateInfo formats{CREATING(PIPELINE_RENDERING), 1, &colour_format, depth_format};
        VkGraphicsPipelineCreateInfo info{CREATING(GRAPHICS_PIPELINE),
                                          2,
                                          stages.data(),
                                          &input,
                                          &strips,
                                          nullptr,
                                          &viewport,
                                          &raster,
                                          &samples,
                                          &depth,
                                          &blend,
                                          nullptr,
                                          layout};
        info.pNext = &formats;
        check(vkCreateGraphicsPipelines(device, {}, 1, &info, nullptr, &pipeline));
    }
};

// Keeps the chunks around the eye resident.
void stream(sward::System& system, std::map<std::pair<int, int>, sward::ChunkId>& resident, sward::Vec3d eye,
            float mound) {
    const auto column = static_cast<int>(std::floor(eye.x / 64)), row = static_cast<int>(std::floor(eye.z / 64));
    std::erase_if(resident, [&](const auto& chunk) {
        const bool is_far = std::max(std::abs(chunk.first.first - column), std::abs(chunk.first.second - row)) > 5;
        if (is_far) check(system.remove_chunk(chunk.second));
        return is_far;
    });
    static std::uint64_t last_id = 0;
    for (int i = 0; i < 9 * 9; ++i) {
        const auto [chunk, is_new] =
            resident.try_emplace({column + i % 9 - 4, row + i / 9 - 4}, sward::ChunkId{last_id + 1});
        if (is_new)
            check(
                system.add_chunk(sward::ChunkId{++last_id}, chunk_at(chunk->first.first, chunk->first.second, mound)));
    }
}

void run(GLFWwindow* window, VkExtent2D size, long frames) {
    const Gpu gpu(window);
    VkDevice device = gpu.host.device;
    const Screen screen(gpu, size);
    const glm::vec2 pixels(screen.size.width, screen.size.height);

    auto backend = value_of(sv::Backend::create(
        {.device = gpu.host, .frames_in_flight = frames_in_flight, .compiler = sv::compile_with_glslang}));
    const std::uint32_t depth_texture = value_of(backend.add_texture({screen.depth.view, depth_format, screen.size}));
    const sv::Target target{.viewport = {0, 0, pixels.x, pixels.y, 0, 1},
                            .scissor = {{}, screen.size},
                            .colour_formats = {&colour_format, 1},
                            .depth_format = depth_format,
                            .depth_texture = depth_texture};
    const sv::DrawOptions options{
        .shading = value_of(backend.add_shading(
            haze + "void sward_shade(SwardFragment f) { expose(sward_light(f, 1.0), f.position); }")),
        .antialias = true};
    const GroundPipeline ground(device, target);

    const sward::Planting planting = value_of(sward::plant_presets({{.preset = "meadow"}}));
    check(sward::set_looks(backend, planting));
    auto system = value_of(sward::System::create({.types = planting.types,
                                                  .renderer = backend.renderer(),
                                                  .executor = value_of(sward::asio::ThreadPool::create())}));
    std::map<std::pair<int, int>, sward::ChunkId> resident;
    sv::Camera camera;
    float mound = 0;

    for (long frame = 0; frame != frames && glfwWindowShouldClose(window) == GLFW_FALSE; ++frame, glfwPollEvents()) {
        const double time = frames > 0 ? static_cast<double>(frame) / 4 : glfwGetTime();
        const glm::vec3 eye(32, 8, 70 - std::fmod(1.5 * time, 400));
        // Sward shows an edit on the second tick after it, so the ground is drawn as it was set one frame ago.
        const float drawn_mound = std::exchange(mound, static_cast<float>(2 - 2 * std::cos(time)));
        stream(system, resident, {eye.x, eye.y, eye.z}, mound);
        if (const auto edited = resident.find({0, 0}); edited != resident.end())
            check(system.set_surface(edited->second, chunk_at(0, 0, mound)));
        check(system.set_view({.position = {eye.x, eye.y, eye.z}}));
        frame == 0 ? check(system.settle()) : check(system.tick());

        const auto slot = static_cast<std::size_t>(frame) % frames_in_flight;
        VkCommandBuffer commands = gpu.commands[slot];
        check(vkWaitForFences(device, 1, &gpu.finished[slot], VK_TRUE, UINT64_MAX));
        check(vkResetFences(device, 1, &gpu.finished[slot]));
        std::uint32_t index = 0;
        check(vkAcquireNextImageKHR(device, screen.swapchain, UINT64_MAX, gpu.acquired[slot], {}, &index));
        const VkCommandBufferBeginInfo once{TYPE(COMMAND_BUFFER_BEGIN_INFO), nullptr,
                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        check(vkBeginCommandBuffer(commands, &once));

        const glm::mat4 view = glm::lookAt(glm::vec3(0), glm::vec3(0, -0.2F, -1), {0, 1, 0});
        const glm::mat4 lens = glm::scale(glm::perspective(0.9F, pixels.x / pixels.y, 0.2F, 500.0F), {1, -1, 1});
        const Attachment& colour = screen.colours[index];
        for (const Attachment* each : {&colour, &screen.depth})
            each->move(commands, VK_IMAGE_LAYOUT_UNDEFINED, attached);
        screen.begin(commands, index, VK_ATTACHMENT_LOAD_OP_CLEAR);
        const GroundBlock block{lens * view, eye, drawn_mound};
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, ground.pipeline);
        vkCmdPushConstants(commands, ground.layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof block, &block);
        vkCmdDraw(commands, 2 * 257, 256, 0, 0);
        vkCmdEndRendering(commands);
        colour.move(commands, attached, attached);

        const sv::CameraView seen{
            .pose = {{eye.x, eye.y, eye.z}, std::bit_cast<sv::Matrix>(view), std::bit_cast<sv::Matrix>(lens)},
            .depth = {.zero_to_one = true},
            .viewport_height = screen.size.height,
            .occluders = {depth_texture}};
        screen.depth.move(commands, attached, sampled);
        check(backend.update(commands, {.time = time, .focus = seen.pose.position}));
        check(backend.cull(commands, camera, seen));
        sv::PreparedPass pass = value_of(backend.prepare(commands, camera, target, options));
        screen.depth.move(commands, sampled, attached);
        screen.begin(commands, index, VK_ATTACHMENT_LOAD_OP_LOAD);
        check(backend.draw(commands, std::move(pass)));
        vkCmdEndRendering(commands);

        colour.move(commands, attached, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
        check(vkEndCommandBuffer(commands));
        constexpr VkPipelineStageFlags first_use = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        const VkSubmitInfo submit{TYPE(SUBMIT_INFO), nullptr, 1, &gpu.acquired[slot], &first_use, 1, &commands, 1,
                                  &colour.drawn};
        check(vkQueueSubmit(gpu.queue, 1, &submit, gpu.finished[slot]));
        const VkPresentInfoKHR present{TYPE(PRESENT_INFO_KHR), nullptr, 1, &colour.drawn, 1, &screen.swapchain, &index};
        check(vkQueuePresentKHR(gpu.queue, &present));
    }
    // The backend goes when the GPU is idle. The host's own objects are left to the end of the process.
    check(vkDeviceWaitIdle(device));
    std::printf("drew %s plants, and showed %s edits on time\n", std::to_string(camera.stats().drawn).c_str(),
                std::to_string(system.stats().edits_on_time).c_str());
}

}  // namespace

int main(int argc, char** argv) {
    glfwSetErrorCallback([](int, const char* message) { check(sward::Status(sward::Error{message})); });
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    const int width = argc > 2 ? std::atoi(argv[2]) : 1280;
    const glm::uvec2 size(width, width * 9 / 16);
    run(glfwCreateWindow(width, width * 9 / 16, "Sward", nullptr, nullptr), {size.x, size.y},
        argc > 1 ? std::atol(argv[1]) : -1);
}
