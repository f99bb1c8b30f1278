#pragma once

#include "cull/culled_camera.hpp"
#include "sward/gpu/frame.hpp"

namespace sward::gpu {

/// The texture of DrawOptions::shadows.
struct ShadowTexture {
    glm::uvec2 size{0};
    bool has_layers = false;
};

/// Refuses lighting or shadows that are not usable, by name.
Result<layout::DrawUniforms> draw_uniforms(const CulledCamera& camera, const DrawOptions& options,
                                           const ShadowTexture& shadow_texture);

}  // namespace sward::gpu
