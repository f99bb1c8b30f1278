// What the Vulkan backend refuses, and how it stands a lack of memory and the loss of its device.
#include <limits>

#include "gpu.hpp"
#include "picture/mixed_meadow.hpp"
#include "picture/streamed_ground.hpp"

namespace sward::testing {
namespace {

using Refusals = GpuTest;
using Faults = GpuTest;

/// A host's allocator that keeps count, puts nothing at offset 0, and fails on request.
class CountingAllocator final : public vulkan::Allocator {
public:
    std::optional<vulkan::Allocation> allocate(const vulkan::MemoryRequest& request) override {
        if (out_of_memory && out_of_memory()) return std::nullopt;
        VkMemoryRequirements padded = request.requirements;
        padded.size += padded.alignment;
        vulkan::Allocation allocation{test_gpu().allocate(padded, request.required), padded.alignment};
        if (maps && (request.required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0) {
            EXPECT_EQ(vkMapMemory(test_gpu().device(), allocation.memory, allocation.offset, VK_WHOLE_SIZE, 0,
                                  &allocation.mapped),
                      VK_SUCCESS);
        }
        ++live;
        return allocation;
    }

    void release(const vulkan::Allocation& allocation) noexcept override {
        vkFreeMemory(test_gpu().device(), allocation.memory, nullptr);
        --live;
    }

    std::function<bool()> out_of_memory;
    bool maps = true;
    int live = 0;
};

/// Stands between the backend and the loader.
struct Interposer {
    static inline std::string hidden;
    static inline VkResult pipeline_result = VK_SUCCESS;
    static inline VkMemoryPropertyFlags added_memory_flags = 0;
    static inline int forbidden_calls = 0;

    static VKAPI_ATTR VkResult VKAPI_CALL make_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                                         const VkGraphicsPipelineCreateInfo* info,
                                                         const VkAllocationCallbacks* callbacks, VkPipeline* made) {
        return pipeline_result != VK_SUCCESS ? pipeline_result
                                             : vkCreateGraphicsPipelines(device, cache, count, info, callbacks, made);
    }
    static VKAPI_ATTR void VKAPI_CALL features_without_depth_clamp(VkPhysicalDevice device,
                                                                   VkPhysicalDeviceFeatures2* features) {
        vkGetPhysicalDeviceFeatures2(device, features);
        features->features.depthClamp = features->features.multiDrawIndirect = VK_FALSE;
    }
    static VKAPI_ATTR void VKAPI_CALL memory_properties(VkPhysicalDevice device,
                                                        VkPhysicalDeviceMemoryProperties* properties) {
        vkGetPhysicalDeviceMemoryProperties(device, properties);
        for (VkMemoryType& type : properties->memoryTypes) type.propertyFlags |= added_memory_flags;
    }
    static VKAPI_ATTR VkResult VKAPI_CALL forbidden() {
        ++forbidden_calls;
        return VK_ERROR_UNKNOWN;
    }
    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL of_device(VkDevice device, const char* wanted) {
        const std::string_view name = wanted;
        if (name == hidden) return nullptr;
        if (name == "vkCreateGraphicsPipelines") return reinterpret_cast<PFN_vkVoidFunction>(make_pipelines);
        if (name.starts_with("vkQueue") || name.find("Wait") != std::string_view::npos)
            return reinterpret_cast<PFN_vkVoidFunction>(forbidden);
        return vkGetDeviceProcAddr(device, wanted);
    }
    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL of_instance(VkInstance instance, const char* wanted) {
        const std::string_view name = wanted;
        if (name == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(of_device);
        if (name == "vkGetPhysicalDeviceFeatures2")
            return reinterpret_cast<PFN_vkVoidFunction>(features_without_depth_clamp);
        if (name == "vkGetPhysicalDeviceMemoryProperties")
            return reinterpret_cast<PFN_vkVoidFunction>(memory_properties);
        return vkGetInstanceProcAddr(instance, wanted);
    }

    static BackendOptions options() {
        hidden.clear();
        pipeline_result = VK_SUCCESS;
        added_memory_flags = 0;
        forbidden_calls = 0;
        BackendOptions options = backend_options();
        options.device.get_instance_proc_addr = of_instance;
        return options;
    }
};

TEST_F(Refusals, NameAMissingFeatureFunctionOrHandle) {
    const auto with = [](const std::function<void(BackendOptions&)>& change) {
        BackendOptions options = Interposer::options();
        change(options);
        return vulkan::Backend::create(options);
    };
    const auto lacking = with([](BackendOptions& options) { options.device.features.v12.hostQueryReset = VK_FALSE; });
    ASSERT_TRUE(refused(lacking, "lacks hostQueryReset:"));
    EXPECT_EQ(lacking.error().kind, ErrorKind::unsupported);
    EXPECT_TRUE(
        refused(with([](BackendOptions&) { Interposer::hidden = "vkCmdSetStencilOp"; }), "null for vkCmdSetStencilOp"));
    EXPECT_TRUE(refused(vulkan::Backend::create({}), "get_instance_proc_addr is null"));
    EXPECT_TRUE(refused(with([](BackendOptions& options) { options.device.instance = {}; }), "instance is null"));
    EXPECT_TRUE(
        refused(with([](BackendOptions& options) { options.device.physical_device = {}; }), "physical_device is null"));
    EXPECT_TRUE(refused(with([](BackendOptions& options) { options.device.device = {}; }), "device is null"));
    EXPECT_TRUE(refused(with([](BackendOptions& options) { options.frames_in_flight = 0; }), "frames_in_flight"));
    EXPECT_TRUE(refused(with([](BackendOptions& options) { options.host_set_layouts.emplace_back(); }),
                        "host_set_layouts is null"));

    const vulkan::HostDevice& host = test_gpu().headless->host();
    vulkan::Features features;
    EXPECT_TRUE(
        refused(vulkan::request_features(Interposer::of_instance, host.instance, host.physical_device, features),
                "lacks multiDrawIndirect, depthClamp"));
    EXPECT_EQ(features.v13.dynamicRendering, VK_FALSE);
    EXPECT_TRUE(refused(vulkan::HeadlessDevice::create({.device = "abacus"}), " is " + test_gpu().headless->name()));
}

TEST_F(Refusals, NameWhatIsWrongWithATargetOrAnImage) {
    Meadow meadow;
    meadow.sow_one(plain_look(panel(1, 1)));
    meadow.picture(over_the_meadow());
    const Target target;
    target.begin(fine_depth);
    vulkan::Backend& backend = meadow.backend.native();
    const auto prepare = [&](const std::function<void(vulkan::Target&)>& change, const gl::DrawOptions& options = {}) {
        vulkan::Target scope = test_gpu().drawing.describe();
        change(scope);
        return backend.prepare(test_gpu().commands, meadow.camera, scope, options);
    };
    using Scope = vulkan::Target;
    static constexpr VkFormat depth = VK_FORMAT_D16_UNORM;
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.colour_formats = {&depth, 1}; }),
                        "colour_formats[0] is VkFormat 124"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.colour_formats = {}; }), "suits only a depth pass"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.depth_format = VK_FORMAT_R32_SFLOAT; }), "holds no depth"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.stencil_format = depth; }), "stencil_format"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.stencil.emplace(); }), "needs a stencil_format"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.samples = {}; }), "target.samples"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.scissor = {}; }), "scissor is empty"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.viewport.maxDepth = 0; }), "maxDepth"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.viewport.x = std::numeric_limits<float>::quiet_NaN(); }),
                        "target.viewport"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.depth_bias.clamp = 0.01F; }), "depthBiasClamp"));
    EXPECT_TRUE(refused(prepare([](Scope& scope) { scope.depth_texture = 99; }), "depth_texture is not a texture"));
    EXPECT_TRUE(refused(prepare([](Scope&) {}, {.antialias = true}), "set target.depth_texture"));
    EXPECT_TRUE(refused(prepare([](Scope&) {}, {.shadows = {.texture = 1}}), "shadows.depth.zero_to_one"));
    EXPECT_TRUE(
        refused(backend.cull(test_gpu().commands, meadow.camera, view_from({0, 1, 3}, {})), "view.depth.zero_to_one"));

    const auto add = [&](const std::function<void(vulkan::HostImage&)>& change) {
        vulkan::HostImage image = test_gpu().drawing.target->depth->sampled;
        change(image);
        return backend.add_texture(image);
    };
    EXPECT_TRUE(refused(add([](auto& image) { image.view = {}; }), "image.view is null"));
    EXPECT_TRUE(refused(add([](auto& image) { image.extent = {}; }), "image.extent"));
    EXPECT_TRUE(
        refused(add([](auto& image) { image.format = VK_FORMAT_R8G8B8A8_UINT; }), "image.format is VkFormat 41"));
    EXPECT_TRUE(
        refused(add([](auto& image) { image.layout = VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL; }), "image.layout"));
    const std::uint32_t layered = value_of(add([](auto& image) { image.layers = 2; }));
    EXPECT_TRUE(refused(backend.update(test_gpu().commands, {.ground = {layered}}), "ground.texture is not a 2D view"));
    backend.remove_texture(layered);
    EXPECT_TRUE(refused(backend.update(test_gpu().commands, {.ground = {layered}}), "ground.texture is not a texture"));
    EXPECT_GT(meadow.picture(over_the_meadow()).covered(), 0);
}

TEST_F(Refusals, NameAPassThatIsStale) {
    Meadow meadow;
    meadow.sow_one(plain_look(panel(1, 1)));
    meadow.set("render.rasteriser", "compute");
    const Image before = meadow.picture(over_the_meadow());
    const Target target;
    target.begin(fine_depth);
    vulkan::Backend& backend = meadow.backend.native();
    const auto draw_after = [&](vulkan::Backend& drawer, const std::function<void()>& meanwhile) {
        vulkan::PreparedPass pass =
            value_of(backend.prepare(test_gpu().commands, meadow.camera, test_gpu().drawing.describe()));
        meanwhile();
        Status status;
        test_gpu().drawing.render([&] { status = drawer.draw(test_gpu().commands, std::move(pass)); });
        return status;
    };
    EXPECT_TRUE(refused(draw_after(backend, [&] { meadow.update(); }), "earlier frame"));
    EXPECT_TRUE(
        refused(draw_after(backend, [&] { EXPECT_TRUE(meadow.backend.cull(meadow.camera, over_the_meadow())); }),
                "culled again"));
    Backend other = value_of(Backend::create(backend_options()));
    EXPECT_TRUE(refused(draw_after(other.native(), [] {}), "another backend"));
    EXPECT_TRUE(refused(backend.draw(test_gpu().commands, {}), "pass is empty"));
    EXPECT_TRUE(refused(backend.update(VK_NULL_HANDLE, {}), "command buffer is null"));
    EXPECT_EQ(target.read().covered(), 0);
    EXPECT_EQ(differing(before, meadow.picture(over_the_meadow())), 0);
}

TEST_F(Refusals, NameASetThatTheHostsGlslReadsAndSwardLacks) {
    vulkan::Backend backend = value_of(vulkan::Backend::create(backend_options()));
    const auto reading = [](const std::string& qualifier) {
        return "layout(" + qualifier +
               ") uniform Tint { vec4 tint; }; out vec4 c; void sward_shade(SwardFragment f) { c = tint; }";
    };
    EXPECT_TRUE(refused(backend.add_shading(reading("set = 1, binding = 0")), "Tint is in descriptor set 1"));
    EXPECT_TRUE(refused(backend.add_shading(reading("push_constant")), "push constants"));
    EXPECT_TRUE(refused(backend.set_host_sets({}), "was given 0 sets"));
    gl::Camera camera;
    const gl::Shading shading = value_of(backend.add_shading(reading("binding = 0")));
    EXPECT_TRUE(refused(backend.cull(test_gpu().commands, camera, over_the_meadow()), "call set_host_sets"));
    backend.remove_shading(shading);
    EXPECT_TRUE(succeeded(backend.cull(test_gpu().commands, camera, over_the_meadow())));
    test_gpu().flush();
}

TEST_F(Refusals, NameACompilerThatIsMissingOrGivesNoSpirvAndBuiltInPassesNeedNone) {
    BackendOptions options = backend_options();
    const char* shading = "out vec4 c; void sward_shade(SwardFragment f) { c = vec4(1.0); }";
    options.compiler = [](VkShaderStageFlagBits, const std::string&) { return std::vector<std::uint32_t>(9, 7); };
    EXPECT_TRUE(refused(value_of(Backend::create(options)).add_shading(shading), "not SPIR-V"));
    options.compiler = {};
    options.settings.rasteriser = gl::Rasteriser::compute;
    Meadow meadow(options);
    EXPECT_TRUE(refused(meadow.backend.add_shading(shading), "BackendOptions::compiler"));
    meadow.sow_one(plain_look(panel(1, 1)));
    EXPECT_GT(meadow.picture(over_the_meadow()).covered(), 0);
}

TEST_F(Faults, TheHostsAllocatorMayRunOutAndGetsEverythingBack) {
    const auto allocator = std::make_shared<CountingAllocator>();
    BackendOptions options = backend_options();
    options.device.allocator = allocator;
    allocator->maps = false;
    EXPECT_TRUE(refused(Backend::create(options), "without mapping it"));
    allocator->maps = true;
    {
        Backend backend = value_of(Backend::create(options));
        System system = system_for(backend);
        gl::Camera camera;
        const Target target;
        target.begin(fine_depth);
        int allocations = 0;
        allocator->out_of_memory = [&] { return ++allocations % 4 != 0; };
        int refusals = 0;
        const auto note = [&](const Status& status) {
            refusals += status ? 0 : 1;
            EXPECT_TRUE(status || status.error().kind == ErrorKind::out_of_memory) << status.error().message;
        };
        const gl::Trampler ball{{20, 0, 0}, {20, 0, 0}};
        for (int frame = 0; frame < 40; ++frame) {
            if (frame % 4 == 0) move_ground(system, frame < 36 ? 0.1 * (frame % 8) : 0);
            ASSERT_TRUE(succeeded(system.tick()));
            note(backend.update({.time = frame * 10.0, .tramplers = {&ball, frame < 12 ? 1U : 0U}}));
            note(backend.cull(camera, over_the_meadow()));
            note(backend.draw(camera));
        }
        EXPECT_GT(refusals, 10);
        allocator->out_of_memory = {};
        const Image recovered = settled_picture(system, backend, camera, over_the_meadow());
        Backend untroubled = value_of(Backend::create(backend_options()));
        System fresh = system_for(untroubled);
        gl::Camera second;
        EXPECT_EQ(differing(recovered, settled_picture(fresh, untroubled, second, over_the_meadow())), 0);
        EXPECT_GT(allocator->live, 10);
    }
    EXPECT_EQ(allocator->live, 0);
}

TEST_F(Faults, TheDefaultAllocatorNeverFallsBackToDeviceCoherentMemory) {
    const BackendOptions options = Interposer::options();
    EXPECT_TRUE(Backend::create(options));
    Interposer::added_memory_flags = VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
    EXPECT_TRUE(refused(Backend::create(options), "out of GPU memory"));
}

TEST_F(Faults, APipelineThatCannotBeMadeFailsOneDrawAndALostDeviceFailsAll) {
    Backend backend = value_of(Backend::create(Interposer::options()));
    System system = system_for(backend);
    gl::Camera camera;
    const Image before = settled_picture(system, backend, camera, over_the_meadow());
    ASSERT_GT(before.covered(), 1000);
    EXPECT_EQ(Interposer::forbidden_calls, 0) << "the backend never submits or waits";

    const Target other({.samples = 4});
    other.begin(fine_depth);
    Interposer::pipeline_result = VK_ERROR_OUT_OF_HOST_MEMORY;
    EXPECT_TRUE(refused(backend.draw(camera), "out of memory for a pipeline"));
    Interposer::pipeline_result = VK_ERROR_DEVICE_LOST;
    EXPECT_TRUE(refused(backend.draw(camera), "device is lost"));
    EXPECT_TRUE(refused(backend.update({}), "device is lost"));
    EXPECT_TRUE(refused(backend.set_look(meadow_look, {}), "device is lost"));
    test_gpu().flush();

    backend = value_of(Backend::create(backend_options()));
    ASSERT_TRUE(succeeded(system.set_renderer(backend.renderer())));
    EXPECT_EQ(differing(before, settled_picture(system, backend, camera, over_the_meadow())), 0);
    backend.native().abandon();
    EXPECT_TRUE(refused(backend.cull(camera, over_the_meadow()), "device is lost"));
}

}  // namespace
}  // namespace sward::testing
