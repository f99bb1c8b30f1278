// Checks of the textures that a host hands over. Binding one of the wrong kind would sample black, in silence.
#pragma once

#include "device/device.hpp"
#include "draw/draw_uniforms.hpp"

namespace sward::gl {

/// But for its origin.
Result<gpu::ShadowTexture> describe_shadow_texture(const Device& device, GLuint texture);

/// `texture` may be 0.
Status check_ground_texture(const Device& device, GLuint texture);

}  // namespace sward::gl
