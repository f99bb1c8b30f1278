#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sward/geometry.hpp"
#include "sward/grass.hpp"
#include "sward/io/scenery.hpp"

namespace sward::viewer {

/// The artist's own colours of the ground, from the bottom up. Where there are none, the built-in ground shows.
struct GroundPalette {
    std::optional<io::GroundMaterial> base;
    std::shared_ptr<const MeshTexture> map;  ///< sRGB, or null.
    Rect map_region;
    std::vector<LayerId> layers;
    std::vector<io::GroundMaterial> materials;  ///< One for each of `layers`.
};

}  // namespace sward::viewer
