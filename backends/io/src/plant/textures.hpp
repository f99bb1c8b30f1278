#pragma once

#include "input.hpp"
#include "sward/mesh.hpp"

namespace sward::io {

/// Any image that `read_texture` takes. Those packed for a GPU are refused by name.
MeshTexture read_plant_texture(Input& input, std::uint64_t most_bytes);

/// Whether an alpha cutoff of a half removes any of it. Fails if that removes all.
bool is_cut_out(const MeshTexture& texture);

}  // namespace sward::io
