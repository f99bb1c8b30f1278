// Programs from the shaders that were embedded at build time.
#pragma once

#include "device/objects.hpp"
#include "device/state_guard.hpp"
#include "support/shader_text.hpp"

namespace sward::gl {

using gpu::ShaderSource;

/// A refusal carries the driver's log.
Result<Program> make_compute_program(Device& device, const ShaderSource& compute);
Result<Program> make_draw_program(Device& device, const ShaderSource& vertex, const ShaderSource& fragment);

/// The channels that a draw program's fragment shader writes. Any other would be left undefined.
ColourMasks outputs_of(const Device& device, const Program& program);

}  // namespace sward::gl
