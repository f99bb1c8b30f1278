// Checks of the textures that a host hands over. Binding one of the wrong kind would sample black, in silence.
#pragma once

#include "device/device.hpp"
#include "draw/draw_uniforms.hpp"

namespace sward::gpu {

/// But for its origin.
Result<ShadowTexture> describe_shadow_texture(const Device& device, const Shadows& shadows);
Result<HostTexture> describe_occluders(const Device& device, const Occluders& occluders);
/// It need have no texture.
Status check_ground_texture(const Device& device, const GroundColour& ground);

}  // namespace sward::gpu
