// The Vulkan renderer. It records into the host's command buffers, and never submits or waits. Each frame: update, cull
// each camera and prepare each pass, all outside any rendering scope; then draw each pass inside one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sward/gpu/backend.hpp"
#include "sward/vulkan/host.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward::vulkan {

// Cameras, frames, options and settings are the same for every backend.
using namespace sward::gpu::shared;  // NOLINT(google-build-using-namespace)

struct BackendOptions {
    HostDevice device{};
    /// When `update` begins a frame, the GPU has finished the frame this many before it.
    std::uint32_t frames_in_flight = 2;
    RenderSettings settings{};
    /// Of the sets that the host's GLSL reads, from set 0 on. Sward's own set comes after them.
    std::vector<VkDescriptorSetLayout> host_set_layouts{};
    GlslCompiler compiler{};  ///< Only the host's own GLSL needs one.
};

/// A pass that is ready to be drawn once, in the frame in which it was prepared.
class SWARD_API PreparedPass {
public:
    PreparedPass();
    PreparedPass(PreparedPass&&) noexcept;
    PreparedPass& operator=(PreparedPass&&) noexcept;
    ~PreparedPass();

private:
    friend class Backend;
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// One thread at a time may use it, its cameras and its passes. Every command buffer that it has recorded into must be
/// submitted, in the order of the calls, to one queue with graphics and compute. Destroy the three when the GPU is
/// idle, and before the VkDevice; cameras and passes may also go at any time before the backend. Calls that gl::Backend
/// has too mean the same.
class SWARD_API Backend {
public:
    static Result<Backend> create(const BackendOptions& options);
    Backend(Backend&&) noexcept;
    Backend& operator=(Backend&&) noexcept;
    ~Backend();

    /// For the system. It makes no Vulkan call, so `tick` may run on any thread, and it may outlive the backend.
    [[nodiscard]] std::shared_ptr<Renderer> renderer() const;
    Result<AddedGround> add_ground(const GroundTransform& transform = {});
    Status remove_ground(GroundId ground);

    /// Its mesh is uploaded by the next call that records outside a rendering scope.
    Status set_look(LookHandle handle, const Look& look);
    void remove_look(LookHandle handle);

    [[nodiscard]] RenderSettings settings() const;
    Status set_settings(const RenderSettings& settings);

    /// These need BackendOptions::compiler.
    Result<Shading> add_shading(std::string_view glsl, const ShadingOptions& options = {});
    void remove_shading(Shading shading);
    Status set_plant_hooks(std::string_view glsl, float reach = 0.0F);
    /// One for each of `host_set_layouts`, as vkCmdBindDescriptorSets takes them. Later calls bind them for the host's
    /// GLSL.
    Status set_host_sets(std::span<const VkDescriptorSet> sets, std::span<const std::uint32_t> dynamic_offsets = {});

    /// Returns the number that stands for the image in Shadows, Occluders, GroundColour and Target. It is never 0, and
    /// never used again.
    Result<std::uint32_t> add_texture(const HostImage& image);
    /// The view must still outlive the commands that were recorded with it.
    void remove_texture(std::uint32_t texture);

    /// Exactly once a frame, before its other calls.
    Status update(VkCommandBuffer commands, const Frame& frame);

    Status cull(VkCommandBuffer commands, Camera& camera, const CameraView& view);
    Status cull_shadow(VkCommandBuffer commands, Camera& camera, const CameraView& view, const Camera& parent);
    Status cull_shadow_ahead(VkCommandBuffer commands, Camera& camera, const CameraView& view,
                             const CameraView& parent_view);

    /// Records all of a pass that can't be inside a rendering scope. Its shadow maps must be ready to sample, and with
    /// `antialias` the target's depth too.
    Result<PreparedPass> prepare(VkCommandBuffer commands, const Camera& camera, const Target& target,
                                 const DrawOptions& options = {});
    /// Inside the scope that the pass was prepared for.
    Status draw(VkCommandBuffer commands, PreparedPass pass);

    /// Says that the GPU has run all that was recorded so far, which brings every count and statistic up to date. For
    /// offline renders and tests. It records, outside a rendering scope.
    Status note_idle(VkCommandBuffer commands);

    /// Call it when the device is lost. Every later call fails, and the backend can still be destroyed.
    void abandon();

    [[nodiscard]] BackendStats stats() const;
    [[nodiscard]] std::array<float, 12> gusts(const Vec3d& origin) const;

private:
    struct Parts;
    explicit Backend(std::unique_ptr<Parts> parts);
    std::unique_ptr<Parts> parts_;
};

}  // namespace sward::vulkan

#pragma pop_macro("Status")
