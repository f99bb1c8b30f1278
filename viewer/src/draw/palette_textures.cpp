#include "draw/palette_textures.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <span>

#include "draw/scene_block.hpp"

namespace sward::viewer {
namespace {

/// The twins of the block in palette.glsl, in its std140 layout.
struct MaterialRecord {
    Rgb colour;
    float tile = -1;   ///< Its slice of the tiles, if it has a texture.
    glm::vec4 origin;  ///< The eye, in repeats: x and z across the texture, z and y down it.
    glm::vec2 repeats_per_metre;
    float shuffle = 0;
    float padding = 0;
};

struct PaletteBlock {
    glm::vec4 map_transform;
    std::int32_t layers = 0;
    std::int32_t has_base = 0;
    std::int32_t has_map = 0;
    std::int32_t has_any = 0;
    MaterialRecord base;
    std::array<MaterialRecord, max_painted_layers> materials;
};

/// Every driver of OpenGL 4.5 takes this many.
constexpr std::uint32_t largest_map_side = 16'384;
constexpr std::uint32_t largest_tile_side = 4096;
/// 512 MiB, before mipmaps.
constexpr std::size_t most_tile_texels = std::size_t{1} << 27;

int mip_levels_of(std::uint32_t side) { return static_cast<int>(std::bit_width(side)); }

/// Filtering then takes no colour from clear pixels, which editors leave black or white.
void multiply_by_alpha(std::span<std::uint8_t> pixels) {
    for (std::size_t i = 0; i < pixels.size(); i += 4) {
        std::uint8_t* const pixel = &pixels[i];
        if (pixel[3] == 0) std::fill_n(pixel, 3, 0);
        if (pixel[3] == 0 || pixel[3] == 255) continue;
        const glm::vec3 linear = glm::convertSRGBToLinear(glm::vec3(pixel[0], pixel[1], pixel[2]) / 255.0F);
        const glm::vec3 encoded = glm::convertLinearToSRGB(linear * (static_cast<float>(pixel[3]) / 255));
        for (int c = 0; c < 3; ++c) pixel[c] = static_cast<std::uint8_t>(std::lround(255 * encoded[c]));
    }
}

enum class AlphaUse { ignored, premultiplied };

/// A map that is laid on 16,385 posts loses its last pixel.
Texture upload_image(const Gl& gl, const MeshTexture& image, AlphaUse alpha) {
    const auto width = static_cast<int>(std::min(image.width, largest_map_side));
    const auto height = static_cast<int>(std::min(image.height, largest_map_side));
    const int levels = mip_levels_of(static_cast<std::uint32_t>(std::max(width, height)));
    Texture texture = make_texture(gl, {GL_TEXTURE_2D, GL_SRGB8_ALPHA8, width, height, 1, levels});
    std::vector<std::uint8_t> row(4 * static_cast<std::size_t>(width));
    for (int y = 0; y < height; ++y) {
        std::copy_n(&image.pixels[4 * static_cast<std::size_t>(y) * image.width], row.size(), row.begin());
        if (alpha == AlphaUse::premultiplied) multiply_by_alpha(row);
        gl.TextureSubImage2D(texture.name(), 0, 0, y, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, row.data());
    }
    finish_mipmaps(gl, texture, 8);
    return texture;
}

/// Slices of an array are of one size, so each image is stretched to that of the largest.
Texture upload_tiles(const Gl& gl, const std::vector<std::shared_ptr<const MeshTexture>>& images) {
    std::uint32_t side = 1;
    for (const auto& image : images) side = std::max({side, image->width, image->height});
    side = std::min(std::bit_ceil(side), largest_tile_side);
    while (images.size() * side * side > most_tile_texels) side /= 2;

    const auto size = static_cast<int>(side);
    Texture tiles = make_texture(gl, {GL_TEXTURE_2D_ARRAY, GL_SRGB8_ALPHA8, size, size, static_cast<int>(images.size()),
                                      mip_levels_of(side), GL_REPEAT});
    gl.Enable(GL_FRAMEBUFFER_SRGB);
    for (std::size_t slice = 0; slice < images.size(); ++slice) {
        const MeshTexture& image = *images[slice];
        const Texture source = upload_image(gl, image, AlphaUse::ignored);
        const int level =
            std::max(mip_levels_of(std::min(std::max(image.width, image.height), largest_map_side) / side) - 1, 0);
        const auto at_level = [level](std::uint32_t pixels) {
            return std::max(static_cast<int>(std::min(pixels, largest_map_side)) >> level, 1);
        };
        const Framebuffer from = make_framebuffer(gl, source.name());
        const Framebuffer to = make_framebuffer(gl, source.name());
        gl.NamedFramebufferTexture(from.name(), GL_COLOR_ATTACHMENT0, source.name(), level);
        gl.NamedFramebufferTextureLayer(to.name(), GL_COLOR_ATTACHMENT0, tiles.name(), 0, static_cast<GLint>(slice));
        gl.BlitNamedFramebuffer(from.name(), to.name(), 0, 0, at_level(image.width), at_level(image.height), 0, 0, size,
                                size, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    }
    gl.Disable(GL_FRAMEBUFFER_SRGB);
    finish_mipmaps(gl, tiles, 8);
    return tiles;
}

}  // namespace

void PaletteTextures::bind(const GroundPalette& palette, const Vec3d& eye) {
    std::vector<Image> images;
    const auto record_of = [&](const io::GroundMaterial& material) {
        MaterialRecord record{.colour = material.colour.value_or(Rgb{1, 1, 1})};
        const Image image = material.texture ? material.texture->pixels : nullptr;
        if (!image) return record;
        const auto slice = std::ranges::find(images, image) - images.begin();
        if (slice == std::ssize(images)) images.push_back(image);
        const double across = 1 / material.texture_size;
        const double down = across * image->width / image->height;
        record.tile = static_cast<float>(slice);
        record.origin =
            glm::mod(glm::dvec4(eye.x * across, eye.z * across, eye.z * down, -eye.y * down), double{shuffle_period});
        record.repeats_per_metre = glm::dvec2(across, down);
        record.shuffle = material.shuffle ? 1 : 0;
        return record;
    };

    PaletteBlock block{};
    block.layers = static_cast<std::int32_t>(palette.materials.size());
    block.has_base = palette.base ? 1 : 0;
    block.has_map = palette.map ? 1 : 0;
    block.has_any = block.layers + block.has_base + block.has_map;
    if (palette.base) block.base = record_of(*palette.base);
    for (std::size_t i = 0; i < palette.materials.size(); ++i) block.materials.at(i) = record_of(palette.materials[i]);
    if (palette.map) {
        const Rect& rect = palette.map_region;
        const glm::dvec2 per_metre(1 / (rect.max.x - rect.min.x), 1 / (rect.max.z - rect.min.z));
        block.map_transform = glm::dvec4(glm::dvec2(eye.x - rect.min.x, eye.z - rect.min.z) * per_metre, per_metre);
    }

    if (palette.map != map_image_) {
        map_ = {};
        if (palette.map) map_ = upload_image(*gl_, *palette.map, AlphaUse::premultiplied);
        map_image_ = palette.map;
    }
    if (images != tile_images_) {
        tiles_ = {};
        if (!images.empty()) tiles_ = upload_tiles(*gl_, images);
        tile_images_ = std::move(images);
    }
    gl_->NamedBufferData(block_.name(), sizeof(block), &block, GL_STREAM_DRAW);
    gl_->BindBufferBase(GL_UNIFORM_BUFFER, palette_block_binding, block_.name());
    gl_->BindTextureUnit(unit::colour_map, map_.name());
    gl_->BindTextureUnit(unit::tiles, tiles_.name());
}

}  // namespace sward::viewer
