#include "looks/stored_mesh.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include <glm/geometric.hpp>

#include "looks/mipmaps.hpp"
#include "raster/mesh_pool.hpp"
#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

static_assert(Tissue{layout::tissue_foliage} == Tissue::foliage && Tissue{layout::tissue_leaf} == Tissue::leaf &&
              Tissue{layout::tissue_solid} == Tissue::solid && Tissue{layout::tissue_petal} == Tissue::petal &&
              Tissue{layout::tissue_down} == Tissue::down);

glm::vec3 unit_or(const glm::vec3& v, const glm::vec3& fallback) {
    const float length = glm::length(v);
    return length > 1e-6F ? v / length : fallback;
}

MeshSpread spread_of(const MeshPart& part, std::size_t vertex) {
    return part.spreads.empty() ? MeshSpread{} : part.spreads[vertex];
}

BakedVertex bake(const MeshVertex& vertex, const MeshSpread& spread, const MeshMaterial& material, float height) {
    glm::vec3 normal = unit_or(to_glm(vertex.normal), {0, 1, 0});
    glm::vec3 offset = to_glm(spread.offset);
    const glm::vec3 core = to_glm(vertex.position) - offset;
    auto kind = static_cast<std::uint32_t>(material.tissue);
    if (const glm::vec3 axis = unit_or(to_glm(spread.axis), {}); axis != glm::vec3(0)) {
        const glm::vec3 across = unit_or(glm::cross(axis, normal), {});
        offset = {glm::dot(offset, across), glm::dot(offset, axis), glm::dot(offset, glm::cross(across, axis))};
        normal = axis;
        kind += layout::turned_kind;
    }
    return {{core, std::clamp(vertex.position.y / height, 0.0F, 1.0F)},
            {normal, material.alpha_cutoff + 2 * static_cast<float>(kind)},
            {to_glm(vertex.colour) * to_glm(material.colour), vertex.uv[0]},
            {offset, vertex.uv[1]}};
}

/// A texture is clamped unless its coordinates clearly tile it: wrapped, a card's bottom row would show at its top.
bool tiles(const MeshPart& part, std::size_t axis) {
    constexpr float slop = 0.02F;
    return std::ranges::any_of(part.vertices, [axis](const MeshVertex& vertex) {
        return vertex.uv.at(axis) < -slop || vertex.uv.at(axis) > 1 + slop;
    });
}

/// Returns the height of each variant.
std::vector<float> measure(StoredMesh& stored, const Mesh& mesh) {
    stored.levels = static_cast<std::uint32_t>(mesh.levels.size());
    stored.variants = variant_count(mesh);
    std::vector<float> heights(stored.variants, 1e-3F);
    for (const MeshLevel& level : mesh.levels) {
        for (const MeshPart& part : level.parts) {
            for (std::size_t i = 0; i < part.vertices.size(); ++i) {
                const glm::vec3 position = to_glm(part.vertices[i].position);
                const glm::vec3 offset = to_glm(spread_of(part, i).offset);
                heights[part.variant] = std::max(heights[part.variant], position.y);
                stored.radius = std::max({stored.radius, glm::length(position), glm::length(position - offset)});
                stored.spread = std::max(stored.spread, glm::length(offset));
            }
        }
    }
    stored.height = std::ranges::max(heights);
    return heights;
}

}  // namespace

BakedMesh bake_mesh(const Mesh& mesh) {
    BakedMesh baked;
    auto& [stored, vertices, indices, mipmaps] = baked;
    const std::vector<float> heights = measure(stored, mesh);
    // Mipmaps depend on the cutoff, so it is part of a group's key.
    std::map<std::tuple<std::int32_t, float, std::array<Wrap, 2>>, StoredMesh::Group> groups;
    for (std::uint32_t level = 0; level < stored.levels; ++level) {
        for (const MeshPart& part : mesh.levels[level].parts) {
            const MeshMaterial& material = mesh.materials[part.material];
            StoredMesh::Group& group =
                groups[{material.texture, material.texture == no_texture ? 0 : material.alpha_cutoff, material.wrap}];
            for (const std::size_t axis : {0U, 1U}) {
                if (tiles(part, axis)) group.wrap.at(axis) = material.wrap.at(axis);
            }
            group.commands.push_back({static_cast<std::uint32_t>(part.indices.size()), 0,
                                      static_cast<std::uint32_t>(indices.size()), static_cast<int>(vertices.size()),
                                      part.variant * layout::detail_levels + level});
            for (std::size_t i = 0; i < part.vertices.size(); ++i)
                vertices.push_back(bake(part.vertices[i], spread_of(part, i), material, heights[part.variant]));
            indices.insert(indices.end(), part.indices.begin(), part.indices.end());
        }
    }
    for (auto& [key, group] : groups) {
        const auto& [texture, alpha_cutoff, wrap] = key;
        mipmaps.push_back(texture == no_texture
                              ? std::vector<MeshTexture>{}
                              : make_mipmaps(mesh.textures[static_cast<std::size_t>(texture)], alpha_cutoff));
        stored.groups.push_back(std::move(group));
    }
    pack_mesh(baked);
    return baked;
}

}  // namespace sward::gpu
