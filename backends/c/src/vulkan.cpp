#include "backend.hpp"

using namespace sward::c;

#ifdef SWARD_WITH_VULKAN

#include <bit>

#include "sward/vulkan/backend.hpp"

namespace sward::c {
namespace {

class VulkanBackend final : public BackendOf<vulkan::Backend> {
public:
    using BackendOf::BackendOf;

    Status update(void* commands, gpu::Frame frame) override {
        frame.wind = wind;
        frame.season = season;
        return backend.update(static_cast<VkCommandBuffer>(commands), frame);
    }

    Status cull(void* commands, gpu::Camera& camera, const gpu::CameraView& view, const gpu::Camera* parent) override {
        const auto buffer = static_cast<VkCommandBuffer>(commands);
        return parent != nullptr ? backend.cull_shadow(buffer, camera, view, *parent)
                                 : backend.cull(buffer, camera, view);
    }

    Status finish(void* commands) override { return backend.note_idle(static_cast<VkCommandBuffer>(commands)); }
};

struct PassObject final : Object {
    static constexpr Kind kind = Kind::pass;
    explicit PassObject(vulkan::PreparedPass made) : pass(std::move(made)) {}
    vulkan::PreparedPass pass;
};

/// Calls `visit` with each of Sward's four structs and the host's own.
template <class Visit>
void pair_features(vulkan::Features& ours, const sward_vulkan_desc& host, const Visit& visit) {
    const auto pair = [&]<class Struct>(Struct& our, void* their, const char* name) {
        visit(our, *static_cast<Struct*>(given(their, name)));
    };
    pair(ours.core, host.features, "desc->features");
    pair(ours.v11, host.features11, "desc->features11");
    pair(ours.v12, host.features12, "desc->features12");
    pair(ours.v13, host.features13, "desc->features13");
}

vulkan::HostDevice host_device_of(const sward_vulkan_desc& host) {
    vulkan::HostDevice device{
        .get_instance_proc_addr = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
            given(host.get_instance_proc_addr, "desc->get_instance_proc_addr")),
        .instance = static_cast<VkInstance>(given(host.instance, "desc->instance")),
        .physical_device = static_cast<VkPhysicalDevice>(given(host.physical_device, "desc->physical_device")),
        .device = static_cast<VkDevice>(host.device)};
    pair_features(device.features, host, [](auto& ours, const auto& theirs) { ours = theirs; });
    return device;
}

vulkan::GlslCompiler compiler_of(const sward_vulkan_desc& host) {
    if (host.compile == nullptr) return {};
    return [compile = host.compile, user = host.user](VkShaderStageFlagBits stage,
                                                      const std::string& glsl) -> Result<std::vector<std::uint32_t>> {
        const std::uint32_t* words = nullptr;
        std::size_t count = 0;
        const sward_result code = compile(user, stage, glsl.c_str(), &words, &count);
        if (code != SWARD_OK) return Error{"the host's compile returned " + std::to_string(code)};
        if (words == nullptr || count == 0) return Error{"the host's compile gave no words"};
        return std::vector(words, words + count);
    };
}

/// Vulkan's enums all end at the greatest signed number.
template <class Enum>
Enum enum_of(std::uint32_t value, const char* name) {
    check_choice(static_cast<std::int32_t>(value), INT32_MAX, name);
    return static_cast<Enum>(value);
}

vulkan::HostImage host_image_of(const sward_vulkan_image& from) {
    vulkan::HostImage image{.view = std::bit_cast<VkImageView>(from.view),
                            .format = enum_of<VkFormat>(from.format, "image->format"),
                            .extent = {from.width, from.height},
                            .layers = from.layers,
                            .samples = enum_of<VkSampleCountFlagBits>(or_default(from.samples, 1U), "image->samples"),
                            .flipped = from.flipped != 0};
    image.layout = or_default(enum_of<VkImageLayout>(from.layout, "image->layout"), image.layout);
    return image;
}

vulkan::Target target_of(const sward_vulkan_target& from, std::vector<VkFormat>& formats) {
    for (const std::uint32_t format : array_of(from.colour_formats, from.colour_count, "target->colour_formats")) {
        formats.push_back(enum_of<VkFormat>(format, "target->colour_formats"));
    }
    for (const std::int32_t number : from.scissor) check_choice(number, INT32_MAX, "target->scissor");
    return {.viewport = std::bit_cast<VkViewport>(from.viewport),
            .scissor = std::bit_cast<VkRect2D>(from.scissor),
            .colour_formats = formats,
            .depth_format = enum_of<VkFormat>(from.depth_format, "target->depth_format"),
            .stencil_format = enum_of<VkFormat>(from.stencil_format, "target->stencil_format"),
            .samples = enum_of<VkSampleCountFlagBits>(or_default(from.samples, 1U), "target->samples"),
            .depth_bias = {from.depth_bias[0], from.depth_bias[1], from.depth_bias[2]},
            .depth_texture = from.depth_texture,
            .render_pass = std::bit_cast<VkRenderPass>(from.render_pass),
            .subpass = from.subpass};
}

std::shared_ptr<VulkanBackend> find_vulkan(sward_backend handle) {
    return find_backend<VulkanBackend>(handle, "Vulkan");
}

}  // namespace
}  // namespace sward::c

sward_result sward_vulkan_request_features(const sward_vulkan_desc* desc) {
    return guarded("sward_vulkan_request_features", [&] {
        const sward_vulkan_desc host = read_struct(desc, "desc");
        sward::vulkan::HostDevice device = host_device_of(host);
        require(sward::vulkan::request_features(device.get_instance_proc_addr, device.instance, device.physical_device,
                                                device.features));
        pair_features(device.features, host, [](const auto& ours, auto& theirs) { theirs = ours; });
    });
}

sward_result sward_vulkan_create(const sward_vulkan_desc* desc, sward_backend* backend) {
    return guarded("sward_vulkan_create", [&] {
        const sward_vulkan_desc host = read_struct(desc, "desc");
        given(backend, "backend");
        sward::vulkan::BackendOptions options{.device = host_device_of(host), .compiler = compiler_of(host)};
        options.frames_in_flight = or_default(host.frames_in_flight, options.frames_in_flight);
        *backend = add(std::make_shared<VulkanBackend>(require(sward::vulkan::Backend::create(options))));
    });
}

sward_result sward_vulkan_add_texture(sward_backend backend, const sward_vulkan_image* image, uint32_t* texture) {
    return guarded("sward_vulkan_add_texture", [&] {
        given(texture, "texture");
        *texture = require(find_vulkan(backend)->backend.add_texture(host_image_of(read_struct(image, "image"))));
    });
}

sward_result sward_vulkan_remove_texture(sward_backend backend, uint32_t texture) {
    return guarded("sward_vulkan_remove_texture", [&] { find_vulkan(backend)->backend.remove_texture(texture); });
}

sward_result sward_vulkan_prepare(sward_backend backend, void* commands, sward_camera camera,
                                  const sward_vulkan_target* target, const sward_draw_options* options,
                                  sward_pass* pass) {
    return guarded("sward_vulkan_prepare", [&] {
        const auto object = find_vulkan(backend);
        given(pass, "pass");
        std::vector<VkFormat> formats;
        const sward::vulkan::Target scope = target_of(read_struct(target, "target"), formats);
        *pass = add(std::make_shared<PassObject>(require(object->backend.prepare(
            static_cast<VkCommandBuffer>(commands), *find<CameraObject>(camera), scope, draw_options_of(options)))));
    });
}

sward_result sward_vulkan_draw(sward_backend backend, void* commands, sward_pass pass) {
    return guarded("sward_vulkan_draw", [&] {
        const auto object = find_vulkan(backend);
        require(object->backend.draw(static_cast<VkCommandBuffer>(commands), std::move(take<PassObject>(pass)->pass)));
    });
}

#else

namespace {
sward_result without_vulkan(const char* function) {
    return guarded(function, [] { refuse_without("sward::vulkan"); });
}
}  // namespace

sward_result sward_vulkan_request_features(const sward_vulkan_desc*) { return without_vulkan(__func__); }
sward_result sward_vulkan_create(const sward_vulkan_desc*, sward_backend*) { return without_vulkan(__func__); }
sward_result sward_vulkan_add_texture(sward_backend, const sward_vulkan_image*, uint32_t*) {
    return without_vulkan(__func__);
}
sward_result sward_vulkan_remove_texture(sward_backend, uint32_t) { return without_vulkan(__func__); }
sward_result sward_vulkan_prepare(sward_backend, void*, sward_camera, const sward_vulkan_target*,
                                  const sward_draw_options*, sward_pass*) {
    return without_vulkan(__func__);
}
sward_result sward_vulkan_draw(sward_backend, void*, sward_pass) { return without_vulkan(__func__); }

#endif
