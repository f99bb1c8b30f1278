// From the shared GLSL to SPIR-V: at build time, and at run time for a host's text.
#pragma once

#include <cstdint>
#include <vector>

#include "passes/shaders.hpp"
#include "sward/vulkan/host.hpp"

namespace sward::vulkan {

using Spirv = std::vector<std::uint32_t>;

/// Whole, with Sward's bindings in descriptor set `set`.
gpu::ShaderText vulkan_glsl(const gpu::ShaderSource& source, std::uint32_t set);

/// A refusal carries the compiler's log.
Result<Spirv> compile(const GlslCompiler& compiler, const gpu::ShaderSource& source, gpu::shaders::Stage stage,
                      std::uint32_t set);

}  // namespace sward::vulkan
