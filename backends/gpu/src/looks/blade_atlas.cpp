#include "looks/blade_atlas.hpp"

#include <utility>

#include "looks/mipmaps.hpp"

namespace sward::gpu {

static_assert(BladeTexture::width == layout::blade_texture_width &&
              BladeTexture::height == layout::blade_texture_height);
static_assert(BladeTexture::width == 1U << (layout::blade_texture_levels - 1));

AtlasColumn::AtlasColumn(std::shared_ptr<const BladeTexture> texture)
    : source(std::move(texture)), levels(make_mipmaps(source->image(), 0)) {
    levels.resize(layout::blade_texture_levels);
}

std::vector<MeshTexture> atlas_levels(const AtlasColumns& columns) {
    std::vector<MeshTexture> levels;
    for (std::uint32_t level = 0; level < layout::blade_texture_levels; ++level) {
        const std::uint32_t width = BladeTexture::width >> level;
        MeshTexture atlas{width * static_cast<std::uint32_t>(columns.size()), BladeTexture::height >> level, {}};
        const std::ptrdiff_t row_bytes = std::ptrdiff_t{4} * width;
        for (std::ptrdiff_t y = 0; y < atlas.height; ++y) {
            for (const auto& column : columns) {
                const auto row = column->levels[level].pixels.begin() + y * row_bytes;
                atlas.pixels.insert(atlas.pixels.end(), row, row + row_bytes);
            }
        }
        levels.push_back(std::move(atlas));
    }
    return levels;
}

}  // namespace sward::gpu
