// Plain vertex and pixel arrays for plants that are modelled rather than grown as blades.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sward/api.hpp"
#include "sward/geometry.hpp"
#include "sward/result.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

/// A linear colour.
struct Rgb {
    float r = 0.0F;
    float g = 0.0F;
    float b = 0.0F;

    friend bool operator==(const Rgb&, const Rgb&) = default;
};

/// RGBA with 8 bits a channel: sRGB colour, straight alpha, top row first. (u, v) = (0, 0) is its top left corner.
struct MeshTexture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::uint8_t> pixels;
};

inline constexpr std::int32_t no_texture = -1;

/// Both sides of every triangle are drawn.
struct MeshMaterial {
    Rgb colour{1.0F, 1.0F, 1.0F};       ///< Multiplies the texture and the vertex colours.
    std::int32_t texture = no_texture;  ///< An index into Mesh::textures.
    float alpha_cutoff = 0.0F;          ///< Texels with less alpha are cut out. 0 is opaque.
};

/// The root is at the origin and Y is up. Metres, before the instance's scale.
struct MeshVertex {
    Vec3f position{};
    Vec3f normal{0.0F, 1.0F, 0.0F};
    std::array<float, 2> uv{};
    Rgb colour{1.0F, 1.0F, 1.0F};
};

/// A triangle list with one material.
struct MeshPart {
    std::vector<MeshVertex> vertices;
    std::vector<std::uint32_t> indices;
    std::uint32_t material = 0;  ///< An index into Mesh::materials.
};

/// The whole plant at one level of detail.
struct MeshLevel {
    std::vector<MeshPart> parts;
};

inline constexpr std::uint32_t max_detail_levels = 4;
inline constexpr std::uint32_t max_mesh_texture_size = 8192;

struct Mesh {
    std::vector<MeshLevel> levels;  ///< Finest first, at most max_detail_levels. See Look::detail_distance.
    std::vector<MeshMaterial> materials;
    std::vector<MeshTexture> textures;
};

/// Names the first bad index, size or number.
SWARD_API Status validate(const Mesh& mesh);

/// `count` upright quads that cross at the root, each showing the whole texture. Metres.
SWARD_API Mesh crossed_cards(MeshTexture texture, float width, float height, std::uint32_t count = 3);

}  // namespace sward

#pragma pop_macro("Status")
