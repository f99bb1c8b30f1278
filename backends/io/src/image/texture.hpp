#pragma once

#include "input.hpp"
#include "sward/mesh.hpp"

namespace sward::io {

/// Opaque white, if the limits allow one of that size.
MeshTexture blank_texture(std::uint32_t width, std::uint32_t height, std::uint64_t most_bytes);
/// Any image that `decode_image` reads, as RGBA.
MeshTexture read_texture(Input& input, std::uint64_t most_bytes);

}  // namespace sward::io
