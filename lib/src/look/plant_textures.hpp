// The cut-out pictures of the built-in plants. Each is of one petal, spray or ear, which stands on the bottom edge.
#pragma once

#include "sward/mesh.hpp"

namespace sward::detail {

[[nodiscard]] MeshTexture poppy_texture();
[[nodiscard]] MeshTexture spray_texture();
[[nodiscard]] MeshTexture cotton_texture();
[[nodiscard]] MeshTexture tassel_texture();
[[nodiscard]] MeshTexture panicle_texture();
[[nodiscard]] MeshTexture wheat_texture();

}  // namespace sward::detail
