#pragma once

#include <cstdint>
#include <vector>

namespace sward::gpu {

/// A batch of blades at each level of detail in turn. draw/blade.glsl decodes the indices.
std::vector<std::uint16_t> blade_batches();

}  // namespace sward::gpu
