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

/// What a texture shows beyond 0 and 1. Coordinates that overshoot by less than 0.02 are clamped whatever this says.
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// How light meets a material. The look's `translucency` scales what comes through.
enum class Tissue : std::uint8_t {
    foliage,  ///< Normals stand for a mass of leaves, as on a card.
    leaf,     ///< Thin, and lit by its own normal on either side.
    solid,    ///< Stems, buds and ears. Normals point outwards, and little light comes through.
    petal,    ///< As a leaf, but light that comes through keeps its colour. It counts among a far map's blooms.
    down,     ///< Fluff, which scatters light all round and glows against the sun. It counts there too.
};

/// Both sides of every triangle are drawn.
struct MeshMaterial {
    Rgb colour{1.0F, 1.0F, 1.0F};       ///< Multiplies the texture and the vertex colours.
    std::int32_t texture = no_texture;  ///< An index into Mesh::textures.
    float alpha_cutoff = 0.0F;          ///< Texels with less alpha are cut out. 0 is opaque.
    std::array<Wrap, 2> wrap{};         ///< Along u and v.
    Tissue tissue = Tissue::foliage;
};

/// The root is at the origin and Y is up. Metres, before the instance's scale.
struct MeshVertex {
    Vec3f position{};
    Vec3f normal{0.0F, 1.0F, 0.0F};
    std::array<float, 2> uv{};
    Rgb colour{1.0F, 1.0F, 1.0F};
};

/// How a vertex keeps its stem, leaf or head in sight from afar. The renderer lengthens `offset` to make up for plants
/// that are thinned out, and until the part is as wide on screen as a blade has to be.
struct MeshSpread {
    Vec3f offset{};  ///< To the vertex, from the middle of its stem or head.
    /// Unless it is zero, the part is round about this axis, though modelled flat: `offset` is turned to face the eye.
    Vec3f axis{};
};

/// A triangle list with one material.
struct MeshPart {
    std::vector<MeshVertex> vertices;
    std::vector<std::uint32_t> indices;
    std::uint32_t material = 0;  ///< An index into Mesh::materials.
    std::uint32_t variant = 0;   ///< Only the plants for which variant_of gives this show the part.
    /// None, or one for each vertex. A mesh with none in any part grows whole as it is thinned, and only a little.
    std::vector<MeshSpread> spreads{};
};

/// The whole plant at one level of detail, in each of its variants.
struct MeshLevel {
    std::vector<MeshPart> parts;
};

inline constexpr std::uint32_t max_detail_levels = 4;
inline constexpr std::uint32_t max_mesh_variants = 64;
inline constexpr std::uint32_t max_mesh_texture_size = 8192;

struct Mesh {
    std::vector<MeshLevel> levels;  ///< Finest first, at most max_detail_levels. See Look::detail_distance.
    std::vector<MeshMaterial> materials;
    std::vector<MeshTexture> textures;
};

/// Names the first bad index, size or number.
SWARD_API Status validate(const Mesh& mesh);

/// One more than the greatest variant of a part. Every level has a part of each.
SWARD_API std::uint32_t variant_count(const Mesh& mesh);

struct Instance;
/// Which of `count` variants a plant shows. Each is as likely, and the choice is independent of the plant's other
/// draws.
SWARD_API std::uint32_t variant_of(const Instance& instance, std::uint32_t count);

/// `count` upright quads that cross at the root, each showing the whole texture. Metres.
SWARD_API Mesh crossed_cards(MeshTexture texture, float width, float height, std::uint32_t count = 3);

}  // namespace sward

#pragma pop_macro("Status")
