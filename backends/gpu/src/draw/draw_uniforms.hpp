#pragma once

#include "cull/culled_camera.hpp"
#include "sward/gpu/frame.hpp"

namespace sward::gpu {

/// Refuses lighting or shadows that are not usable, by name. `shadow_side` is the shadow map's, in texels.
Result<layout::DrawUniforms> draw_uniforms(const CulledCamera& camera, const DrawOptions& options,
                                           std::uint32_t shadow_side);

}  // namespace sward::gpu
