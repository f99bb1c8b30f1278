// One stage's SPIR-V, fitted to the host's descriptor sets.
#pragma once

#include "device/resources.hpp"
#include "spirv/compiler.hpp"

namespace sward::vulkan {

struct StageCode {
    Spirv words;
    gpu::ColourMasks outputs{};  ///< Of a fragment shader.
    bool uses_host_sets = false;
};

/// Built in, or compiled now if it holds a host's text. Sward's set comes after the host's `host_sets`.
Result<StageCode> code_of(const GlslCompiler& compiler, const gpu::ShaderSource& source, gpu::shaders::Stage stage,
                          std::uint32_t host_sets);

}  // namespace sward::vulkan
