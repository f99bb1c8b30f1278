#pragma once

#include "input.hpp"
#include "sward/mesh.hpp"

namespace sward::io {

/// Any image that `read_texture` takes, or WebP. Those packed for a GPU are refused by name.
MeshTexture read_plant_texture(Input& input, std::uint64_t most_bytes);

/// Of the texels that a cutoff of a half leaves.
std::size_t count_opaque(const MeshTexture& texture);

}  // namespace sward::io
