// The textures of all blades in one, so that one draw or dispatch reaches any of them.
#pragma once

#include <memory>
#include <vector>

#include "device/resources.hpp"
#include "sward/blade_texture.hpp"

namespace sward::gpu {

struct AtlasColumn {
    explicit AtlasColumn(std::shared_ptr<const BladeTexture> texture);

    std::shared_ptr<const BladeTexture> source;
    std::vector<MeshTexture> levels;  ///< Down to one texel wide.
};

/// From left to right.
using AtlasColumns = std::vector<std::shared_ptr<const AtlasColumn>>;

/// The texels of each level of an atlas of at least one column.
std::vector<MeshTexture> atlas_levels(const AtlasColumns& columns);

}  // namespace sward::gpu
