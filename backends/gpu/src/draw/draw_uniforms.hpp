#pragma once

#include "cull/culled_camera.hpp"
#include "sward/gpu/frame.hpp"

namespace sward::gpu {

/// The texture of DrawOptions::shadows.
struct ShadowTexture {
    glm::uvec2 size{0};
    bool has_layers = false;
    std::uint32_t layers = 1;
    ClipOrigin origin = ClipOrigin::lower_left;
};

/// Refuses lighting or shadows that are not usable, by name.
Result<layout::DrawUniforms> draw_uniforms(const CulledCamera& camera, const DrawOptions& options,
                                           const ShadowTexture& shadow_texture, ClipOrigin clip_origin);

/// Moves all that is drawn a little towards the eye, and to no other pixel: enough to pass a depth test against the
/// same plants from the other rasteriser.
void bring_nearer(layout::DrawUniforms& uniforms);

}  // namespace sward::gpu
