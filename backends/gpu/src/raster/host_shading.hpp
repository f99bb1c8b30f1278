// Rewrites a host's fragment code, so that the compute rasteriser can run it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sward/result.hpp"

namespace sward::gpu {

/// What a shading writes.
struct ShadingOutputs {
    std::uint32_t count = 0;
    bool all_floats = true;
    bool is_colour = false;  ///< One vec3 or vec4, to output 0.
};

struct ComputeShading {
    ShadingOutputs outputs;
    std::string defines;    ///< For both shaders.
    std::string shade;      ///< For raster/shade.glsl: the same lines, with the outputs as plain variables.
    std::string composite;  ///< For raster/composite.glsl.
};

/// `glsl` compiles as fragment code. A refusal names what keeps it on the hardware. With `approximate`, it may use
/// what a compute shader can only imitate: see ShadingOptions.
Result<ComputeShading> rewrite_for_compute(std::string_view glsl, bool approximate);

}  // namespace sward::gpu
