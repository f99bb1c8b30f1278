#pragma once

#include "cull/culled_camera.hpp"
#include "cull/projection.hpp"
#include "sward/gpu/render_settings.hpp"

namespace sward::gpu {

/// The planes outside which a plant can't matter to a camera: around both its eyes, and for a shadow camera that asks
/// for it, around what its parent sees and all that lies between that and the light.
Planes cull_volume(const CulledCamera& camera, const RenderSettings& settings);

}  // namespace sward::gpu
