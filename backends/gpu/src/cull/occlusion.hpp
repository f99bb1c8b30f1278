// The CPU's share of occlusion culling.
#pragma once

#include "cull/culled_camera.hpp"
#include "sward/gpu/render_settings.hpp"

namespace sward::gpu {

/// The host's depth texture, and how the camera's clip space lands in it.
struct OccluderTexture {
    glm::uvec2 size{0};
    std::uint32_t samples = 1;
    int depth_bits = 0;  ///< 0 for floats.
    bool upside_down = false;
    glm::vec2 depth_range{0, 1};
};

/// Refuses a viewport that is not in the texture.
Result<layout::OcclusionUniforms> occlusion_uniforms(const CulledCamera& camera, const OccluderTexture& texture,
                                                     const RenderSettings& settings);

/// The work groups of cull/pyramid.glsl, and the size of the texture that they fill.
glm::ivec2 pyramid_groups(const layout::OcclusionUniforms& uniforms);
glm::ivec2 pyramid_size(const layout::OcclusionUniforms& uniforms);

}  // namespace sward::gpu
