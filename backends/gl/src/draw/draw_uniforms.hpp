#pragma once

#include "cull/cull_result.hpp"
#include "sward/gl/frame.hpp"

namespace sward::gl {

/// Refuses lighting or shadows that are not usable, by name.
Result<layout::DrawUniforms> draw_uniforms(const Camera::State& camera, const DrawOptions& options);

}  // namespace sward::gl
