// Reduces the host's depth to the pyramid that occlusion culling reads.
#pragma once

#include <array>

#include "cull/occlusion.hpp"
#include "device/device.hpp"

namespace sward::gpu {

class DepthPyramid {
public:
    explicit DepthPyramid(Device& device) : device_(device) {}

    /// Checks the camera's occluders, and makes room for them. Without any, the result culls nothing.
    Result<layout::OcclusionUniforms> prepare(const CulledCamera& camera, const RenderSettings& settings);
    /// The cull's uniforms are bound, and hold `uniforms`.
    void build(const Occluders& occluders, const layout::OcclusionUniforms& uniforms) const;

    /// None before the first occluders.
    [[nodiscard]] const Texture& texture() const { return texture_; }

private:
    Device& device_;
    std::array<Program, 2> programs_;  ///< The second is for a multisampled texture.
    bool multisampled_ = false;
    Texture texture_;
    glm::uvec2 size_{0};
};

}  // namespace sward::gpu
