// A C host that draws the grass's depth on its own Vulkan device, and counts the pixels.
#include <vulkan/vulkan.h>

#include "c_host.h"

enum { side = 32 };
#define VK(call) REQUIRE((call) == VK_SUCCESS)

static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkDevice device;
static VkPhysicalDeviceVulkan13Features v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
static VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13};
static VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &v12};
static VkPhysicalDeviceFeatures core;

static int open_device(sward_vulkan_desc* desc) {
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    uint32_t count = 1;
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS) return 0;
    if (vkEnumeratePhysicalDevices(instance, &count, &physical_device) < 0 || count == 0) return 0;
    desc->instance = instance;
    desc->physical_device = physical_device;
    const sward_result requested = sward_vulkan_request_features(desc);
    if (requested == SWARD_UNSUPPORTED) return 0;
    REQUIRE(requested == SWARD_OK && v11.pNext == &v12 && v12.hostQueryReset);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, 0, 1, &priority};
    const VkDeviceCreateInfo create = {
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &v11, 0, 1, &queue, .pEnabledFeatures = &core};
    VK(vkCreateDevice(physical_device, &create, NULL, &device));
    desc->device = device;
    return 1;
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &types);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (types.memoryTypes[type].propertyFlags & flags) != flags) ++type;
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VK(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

/// A depth image, and a buffer to read it into.
typedef struct {
    VkImage image;
    VkImageView view;
    VkBuffer buffer;
    VkDeviceMemory image_memory, buffer_memory;
} Depth;

static const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};

static Depth make_depth(void) {
    Depth depth;
    VkMemoryRequirements needs;
    const VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     NULL,
                                     0,
                                     VK_IMAGE_TYPE_2D,
                                     VK_FORMAT_D16_UNORM,
                                     {side, side, 1},
                                     1,
                                     1,
                                     1,
                                     .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                                              VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    VK(vkCreateImage(device, &image, NULL, &depth.image));
    vkGetImageMemoryRequirements(device, depth.image, &needs);
    depth.image_memory = allocate(needs, 0);
    VK(vkBindImageMemory(device, depth.image, depth.image_memory, 0));
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = depth.image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = image.format,
                                        .subresourceRange = whole};
    VK(vkCreateImageView(device, &view, NULL, &depth.view));
    const VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 2 * side * side,
                                       .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VK(vkCreateBuffer(device, &buffer, NULL, &depth.buffer));
    vkGetBufferMemoryRequirements(device, depth.buffer, &needs);
    depth.buffer_memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(device, depth.buffer, depth.buffer_memory, 0));
    return depth;
}

static void barrier(VkCommandBuffer commands, VkImage image, VkImageLayout from) {
    const VkImageMemoryBarrier all = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      NULL,
                                      VK_ACCESS_MEMORY_WRITE_BIT,
                                      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                      from,
                                      VK_IMAGE_LAYOUT_GENERAL,
                                      .image = image,
                                      .subresourceRange = whole};
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, stages, stages, 0, 0, NULL, 0, NULL, 1, &all);
}

static void record(sward_backend backend, sward_camera camera, VkCommandBuffer commands, const Depth* depth) {
    const sward_frame frame = {.size = sizeof frame};
    sward_camera_view view = level_view(side);
    view.depth |= SWARD_DEPTH_ZERO_TO_ONE;
    const sward_vulkan_target target = {.size = sizeof target,
                                        .viewport = {0, 0, side, side, 0, 1},
                                        .scissor = {0, 0, side, side},
                                        .depth_format = VK_FORMAT_D16_UNORM};
    const sward_draw_options options = {.size = sizeof options, .pass = SWARD_PASS_DEPTH};
    sward_pass pass = 0;
    CHECK(sward_update(backend, commands, &frame));
    CHECK(sward_cull(backend, commands, camera, &view));
    CHECK(sward_vulkan_prepare(backend, commands, camera, &target, &options, &pass));
    REQUIRE(sward_gl_draw(backend, camera, &options) == SWARD_BAD_HANDLE);

    const VkRenderingAttachmentInfo attachment = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                                  NULL,
                                                  depth->view,
                                                  VK_IMAGE_LAYOUT_GENERAL,
                                                  .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                  .clearValue = {.depthStencil = {1, 0}}};
    const VkRenderingInfo scope = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = {{0, 0}, {side, side}},
                                   .layerCount = 1, .pDepthAttachment = &attachment};
    barrier(commands, depth->image, VK_IMAGE_LAYOUT_UNDEFINED);
    vkCmdBeginRendering(commands, &scope);
    CHECK(sward_vulkan_draw(backend, commands, pass));
    REQUIRE(sward_vulkan_draw(backend, commands, pass) == SWARD_BAD_HANDLE);
    vkCmdEndRendering(commands);
    barrier(commands, depth->image, VK_IMAGE_LAYOUT_GENERAL);
    const VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                                    .imageExtent = {side, side, 1}};
    vkCmdCopyImageToBuffer(commands, depth->image, VK_IMAGE_LAYOUT_GENERAL, depth->buffer, 1, &copy);
}

static int draw(sward_backend backend, const Depth* depth) {
    const VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandPool pool = VK_NULL_HANDLE;
    VK(vkCreateCommandPool(device, &info, NULL, &pool));
    const VkCommandBufferAllocateInfo two = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool, 0, 2};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer buffers[2];
    VK(vkAllocateCommandBuffers(device, &two, buffers));
    VK(vkBeginCommandBuffer(buffers[0], &begin));
    VK(vkBeginCommandBuffer(buffers[1], &begin));
    sward_camera camera = 0;
    CHECK(sward_camera_create(backend, &camera));
    record(backend, camera, buffers[0], depth);
    VK(vkEndCommandBuffer(buffers[0]));

    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = buffers};
    VkQueue queue = VK_NULL_HANDLE;
    vkGetDeviceQueue(device, 0, 0, &queue);
    VK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(queue));
    CHECK(sward_finish(backend, buffers[1]));
    REQUIRE(number(camera, "stats.drawn") > 0);
    CHECK(sward_destroy(camera));
    vkDestroyCommandPool(device, pool, NULL);

    void* pixels = NULL;
    int covered = 0;
    VK(vkMapMemory(device, depth->buffer_memory, 0, VK_WHOLE_SIZE, 0, &pixels));
    for (int i = 0; i < side * side; ++i) covered += ((const uint16_t*)pixels)[i] != UINT16_MAX;
    return covered;
}

static sward_result refuse_to_compile(void* user, uint32_t stage, const char* glsl, const uint32_t** words,
                                      size_t* count) {
    *(int*)user += stage != 0 && strstr(glsl, "sward_shade") != NULL && words != NULL && count != NULL;
    return SWARD_FAILED;
}

int main(void) {
    int compiles = 0;
    sward_vulkan_desc host = {.size = sizeof host,
                              .get_instance_proc_addr = (sward_proc)vkGetInstanceProcAddr,
                              .features = &core,
                              .features11 = &v11,
                              .features12 = &v12,
                              .features13 = &v13,
                              .compile = refuse_to_compile,
                              .user = &compiles};
    if (!open_device(&host)) return no_driver();
    sward_backend backend = 0;
    CHECK(sward_vulkan_create(&host, &backend));
    const sward_system_desc desc = {.size = sizeof desc, .grass = thin_lawn(), .backend = backend};
    CHECK(sward_use_grass(backend, desc.grass));
    CHECK(sward_set(backend, "render.rasteriser", "hardware"));
    const sward_system system = four_cells(&desc);
    uint32_t shading = 0, texture = 0;
    REQUIRE(sward_add_shading(backend, "void sward_shade(SwardFragment f) {}", &shading) != SWARD_OK && compiles > 0);

    const Depth depth = make_depth();
    sward_vulkan_image image = {.size = sizeof image, .format = VK_FORMAT_D16_UNORM, .width = side, .height = side};
    memcpy(&image.view, &depth.view, sizeof image.view);
    REQUIRE(sward_vulkan_add_texture(backend, &image, &texture) == SWARD_OK && texture != 0);
    CHECK(sward_vulkan_remove_texture(backend, texture));
    const int covered = draw(backend, &depth);
    REQUIRE(covered > 20 && covered < side * side);

    CHECK(sward_destroy(system));
    CHECK(sward_destroy(backend));
    CHECK(sward_destroy(desc.grass));
    vkDestroyImageView(device, depth.view, NULL);
    vkDestroyImage(device, depth.image, NULL);
    vkDestroyBuffer(device, depth.buffer, NULL);
    vkFreeMemory(device, depth.image_memory, NULL);
    vkFreeMemory(device, depth.buffer_memory, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
