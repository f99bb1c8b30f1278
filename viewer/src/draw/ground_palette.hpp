#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sward/geometry.hpp"
#include "sward/grass.hpp"
#include "sward/mesh.hpp"

namespace sward::viewer {

struct GroundMaterial {
    Rgb colour{1, 1, 1};                         ///< Linear. It multiplies the texture.
    std::shared_ptr<const MeshTexture> texture;  ///< sRGB, or null.
    double texture_size = 2;                     ///< Metres across one repeat.
    bool shuffle = true;
    bool operator==(const GroundMaterial&) const = default;
};

/// The artist's own colours of the ground, from the bottom up. Where there are none, the built-in ground shows.
struct GroundPalette {
    std::optional<GroundMaterial> base;
    std::shared_ptr<const MeshTexture> map;  ///< sRGB, or null.
    Rect map_region;
    std::vector<LayerId> layers;
    std::vector<GroundMaterial> materials;  ///< One for each of `layers`.
    bool operator==(const GroundPalette&) const = default;
};

}  // namespace sward::viewer
