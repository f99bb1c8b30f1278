// A Mesh in the form in which a GPU draws it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "support/layout.hpp"
#include "sward/mesh.hpp"

namespace sward::gpu {

/// What culling needs of a mesh. A backend derives from it, and adds its buffers and textures.
struct StoredMesh {
    /// The parts of every level that share a texture, which one call draws.
    struct Group {
        std::array<Wrap, 2> wrap{Wrap::clamp, Wrap::clamp};
        std::vector<layout::DrawCommand> commands;  ///< Each has its bin among the mesh's in `first_plant`.
    };

    /// Each variant has a bin for each level of detail.
    [[nodiscard]] std::uint32_t bins() const { return variants * layout::detail_levels; }

    /// For the compute rasteriser's pool, with places counted from its own start.
    struct Packed {
        std::vector<std::uint32_t> words;  ///< Empty if only the hardware draws it.
        std::vector<layout::RasterDraw> draws;
        std::size_t most_triangles = 0;  ///< In one level.
    };

    std::vector<Group> groups;
    Packed packed;
    std::uint32_t levels = 0;
    std::uint32_t variants = 1;
    float height = 0;
    float radius = 0;  ///< About the root.
    float spread = 0;  ///< The longest MeshSpread::offset.
};

/// The inputs of draw/mesh.glsl. A material's colour and cutoff are baked in, so parts differ only by texture.
struct BakedVertex {
    glm::vec4 core_along;  ///< The position less its spread.
    /// The normal, or a turned vertex's axis; and the alpha cutoff plus twice its kind, as layout.glsl has that.
    glm::vec4 normal_traits;
    glm::vec4 colour_u;
    glm::vec4 spread_v;  ///< A turned vertex's spread is across its axis, along it, and towards the eye.
};

/// In each of its members.
inline constexpr std::array<std::uint32_t, 4> baked_vertex_floats{4, 4, 4, 4};

/// All that a backend uploads for a mesh.
struct BakedMesh {
    StoredMesh stored;
    std::vector<BakedVertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<std::vector<MeshTexture>> mipmaps;  ///< By group. None for plain colour.
};

/// The mesh must be valid.
BakedMesh bake_mesh(const Mesh& mesh);

}  // namespace sward::gpu
