// The cut-out pictures of the built-in plants. A flower is seen from above; an ear stands on the bottom edge.
#pragma once

#include "sward/mesh.hpp"

namespace sward::detail {

[[nodiscard]] MeshTexture poppy_texture();
[[nodiscard]] MeshTexture daisy_texture();
[[nodiscard]] MeshTexture buttercup_texture();
[[nodiscard]] MeshTexture plume_texture();
[[nodiscard]] MeshTexture panicle_texture();
[[nodiscard]] MeshTexture wheat_texture();
[[nodiscard]] MeshTexture bulrush_texture();

}  // namespace sward::detail
