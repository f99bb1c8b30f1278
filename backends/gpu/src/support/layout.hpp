// The constants and records of shaders/layout.glsl, for C++.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

// A host's copy of glm may be configured otherwise. These types never cross the public interface.
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace sward::gpu::layout {

using uint = std::uint32_t;
using glm::ivec2, glm::mat4, glm::uvec2, glm::uvec3, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;
using std::max, std::min, std::pow, std::sqrt;

#define SWARD_SHARED inline
#include "../../shaders/layout.glsl"
#include "../../shaders/raster/layout.glsl"
#include "../../shaders/scatter/stretch.glsl"
#undef SWARD_SHARED

static_assert(sizeof(vec3) == 12 && sizeof(ClusterRecord) == 16 && sizeof(CullUniforms) % 16 == 0);
static_assert(sizeof(PatchRecord) % 16 == 0 && sizeof(LookRecord) % 16 == 0 && sizeof(Motion) % 16 == 0);

}  // namespace sward::gpu::layout
