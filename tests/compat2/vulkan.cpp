// A Vulkan host that records one frame with no shader compiler of its own.
#include <vulkan/vulkan.h>

#include <array>
#include <vector>

#include <sward/vulkan/backend.hpp>
#include <sward/vulkan/scatter.hpp>

#include "../compat/host.hpp"
#include "no_driver.hpp"

using namespace compat;
namespace sv = sward::vulkan;

namespace {

bool open_device(sv::HostDevice& host) {
    VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
    application.apiVersion = VK_API_VERSION_1_3;
    const VkInstanceCreateInfo instance{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
    if (vkCreateInstance(&instance, nullptr, &host.instance) != VK_SUCCESS) return false;
    std::uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(host.instance, &count, &host.physical_device) < 0 || count == 0) return false;
    if (!sv::request_features(vkGetInstanceProcAddr, host.instance, host.physical_device, host.features)) return false;
    sv::Features chain = host.features;
    chain.v11.pNext = &chain.v12;
    chain.v12.pNext = &chain.v13;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    VkDeviceCreateInfo device{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &chain.v11, 0, 1, &queue};
    device.pEnabledFeatures = &chain.core;
    return vkCreateDevice(host.physical_device, &device, nullptr, &host.device) == VK_SUCCESS;
}

void set_up(sv::Backend& backend) {
    sv::RenderSettings settings = backend.settings();
    check(sv::set_setting(settings, "render.rasteriser", "compute"));
    check(backend.set_settings(settings));
    check(backend.set_look(sward::LookHandle{9}, {}));
    backend.remove_look(sward::LookHandle{9});
    check(backend.remove_ground(value_of(backend.add_ground()).id));
    check(backend.set_plant_hooks(""));
    check(backend.set_host_sets({}));
    REQUIRE(!backend.add_shading("void sward_shade(SwardFragment fragment) {}"));
    backend.remove_shading(sv::Shading::built_in);
    REQUIRE(!backend.add_texture({}));
    backend.remove_texture(1);
}

void record_frame(const sv::HostDevice& host, VkQueue queue, VkCommandPool pool) {
    const VkCommandBufferAllocateInfo two{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, {}, 2};
    std::array<VkCommandBuffer, 2> buffers{};
    vkAllocateCommandBuffers(host.device, &two, buffers.data());
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    for (VkCommandBuffer commands : buffers) vkBeginCommandBuffer(commands, &begin);

    sv::Backend backend = value_of(sv::Backend::create({.device = host}));
    backend = value_of(sv::Backend::create({.device = host, .frames_in_flight = 3}));
    set_up(backend);
    sward::System system = four_cells({.renderer = backend.renderer()});
    settle(system);
    sv::Camera camera;
    sv::Camera caster;
    const sv::CameraView view{.pose = {.position = {16, 0.3, 16}},
                              .depth = {.zero_to_one = true, .orthographic = true}};
    check(backend.update(buffers[0], {}));
    check(backend.cull_shadow_ahead(buffers[0], caster, view, view));
    check(backend.cull(buffers[0], camera, view));
    check(backend.cull_shadow(buffers[0], caster, view, camera));
    const sv::Target map{
        .viewport = {0, 0, 16, 16, 0, 1}, .scissor = {{}, {16, 16}}, .depth_format = VK_FORMAT_D16_UNORM};
    sv::PreparedPass pass;
    pass = value_of(backend.prepare(buffers[0], caster, map, {.pass = sv::Pass::depth}));
    REQUIRE(!backend.draw(VK_NULL_HANDLE, std::move(pass)));

    vkEndCommandBuffer(buffers[0]);
    const VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, buffers.data()};
    REQUIRE(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE) == VK_SUCCESS && vkQueueWaitIdle(queue) == VK_SUCCESS);
    check(backend.note_idle(buffers[1]));
    REQUIRE(camera.stats().drawn > 0 && caster.stats().drawn > 0 && backend.stats().resident > 0);
    REQUIRE(backend.gusts({}).size() == 12 && !sv::field_glsl().empty());
    backend.abandon();
    REQUIRE(!backend.update(buffers[1], {}));
}

void scatter(const sv::HostDevice& host, VkQueue queue) {
    sv::Scatterer scatterer = value_of(sv::Scatterer::create(host, queue, 0));
    scatterer = value_of(sv::Scatterer::create(host, queue, 0));
    REQUIRE(value_of(scatterer.scatter({})).empty() && scatterer.shader_ms() == 0);
}

}  // namespace

int main() {
    sv::HostDevice host{.get_instance_proc_addr = vkGetInstanceProcAddr};
    if (!open_device(host)) return no_driver();
    VkQueue queue = VK_NULL_HANDLE;
    vkGetDeviceQueue(host.device, 0, 0, &queue);
    const VkCommandPoolCreateInfo info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandPool pool = VK_NULL_HANDLE;
    vkCreateCommandPool(host.device, &info, nullptr, &pool);
    record_frame(host, queue, pool);
    scatter(host, queue);
    vkDestroyCommandPool(host.device, pool, nullptr);
    vkDestroyDevice(host.device, nullptr);
    vkDestroyInstance(host.instance, nullptr);
}
