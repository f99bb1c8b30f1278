// The host's images and rendering scopes: checked once, and described as the passes need them.
#pragma once

#include <map>
#include <optional>

#include "parts/pipelines.hpp"
#include "raster/raster_plan.hpp"

namespace sward::vulkan {

class HostImages {
public:
    explicit HostImages(const Api& api) : api_(api) {}

    Result<gpu::HostTextureId> add(const HostImage& image);
    void remove(gpu::HostTextureId id) { images_.erase(id); }

    /// Null if there is none.
    [[nodiscard]] const HostImage* find(gpu::HostTextureId id) const;
    [[nodiscard]] std::optional<gpu::HostTexture> describe(gpu::HostTextureId id) const;

private:
    const Api& api_;
    std::map<gpu::HostTextureId, HostImage> images_;
    std::uint32_t last_id_ = 0;
};

/// A Target that has been checked, with nothing of the host's memory in it.
struct RenderScope {
    Attachments attachments;
    VkViewport viewport{};
    VkRect2D scissor{};
    std::optional<VkStencilOpState> stencil{};
    DepthBias depth_bias{};
    gpu::RasterTarget raster{};
};

Result<RenderScope> scope_of(const Api& api, const HostImages& images, const Target& target,
                             const gpu::DrawOptions& options);

}  // namespace sward::vulkan
