#pragma once

#include <string_view>

#include "support/shader_text.hpp"
#include "sward/result.hpp"

namespace sward::gpu {

/// The shaping shader, calling whichever hooks the host's `glsl` defines.
Result<ShaderSource> shape_source(std::string_view glsl);

}  // namespace sward::gpu
