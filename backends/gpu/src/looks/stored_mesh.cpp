#include "looks/stored_mesh.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <glm/geometric.hpp>

#include "looks/mipmaps.hpp"
#include "raster/mesh_pool.hpp"
#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

BakedVertex bake(const MeshVertex& vertex, const MeshMaterial& material, float height) {
    const glm::vec3 normal = to_glm(vertex.normal);
    const float length = glm::length(normal);
    return {{to_glm(vertex.position), std::clamp(vertex.position.y / height, 0.0F, 1.0F)},
            {length > 1e-6F ? normal / length : glm::vec3(0, 1, 0), material.alpha_cutoff},
            to_glm(vertex.colour) * to_glm(material.colour),
            {vertex.uv[0], vertex.uv[1]}};
}

/// A texture is clamped unless its coordinates clearly tile it: wrapped, a card's bottom row would show at its top.
bool tiles(const MeshVertex& vertex) {
    constexpr float slop = 0.02F;
    return std::min(vertex.uv[0], vertex.uv[1]) < -slop || std::max(vertex.uv[0], vertex.uv[1]) > 1 + slop;
}

void measure(StoredMesh& stored, const Mesh& mesh) {
    stored.levels = static_cast<std::uint32_t>(mesh.levels.size());
    stored.height = 1e-3F;
    for (const MeshLevel& level : mesh.levels) {
        for (const MeshPart& part : level.parts) {
            for (const MeshVertex& vertex : part.vertices) {
                stored.height = std::max(stored.height, vertex.position.y);
                stored.radius = std::max(stored.radius, glm::length(to_glm(vertex.position)));
            }
        }
    }
}

}  // namespace

BakedMesh bake_mesh(const Mesh& mesh) {
    BakedMesh baked;
    auto& [stored, vertices, indices, mipmaps] = baked;
    measure(stored, mesh);
    // Mipmaps depend on the cutoff, so it is part of a group's key.
    std::map<std::pair<std::int32_t, float>, StoredMesh::Group> groups;
    for (std::uint32_t level = 0; level < stored.levels; ++level) {
        for (const MeshPart& part : mesh.levels[level].parts) {
            const MeshMaterial& material = mesh.materials[part.material];
            StoredMesh::Group& group =
                groups[{material.texture, material.texture == no_texture ? 0 : material.alpha_cutoff}];
            group.repeats = group.repeats || std::any_of(part.vertices.begin(), part.vertices.end(), tiles);
            group.commands.push_back({static_cast<std::uint32_t>(part.indices.size()), 0,
                                      static_cast<std::uint32_t>(indices.size()), static_cast<int>(vertices.size()),
                                      level});
            for (const MeshVertex& vertex : part.vertices) vertices.push_back(bake(vertex, material, stored.height));
            indices.insert(indices.end(), part.indices.begin(), part.indices.end());
        }
    }
    for (auto& [key, group] : groups) {
        const auto& [texture, alpha_cutoff] = key;
        mipmaps.push_back(texture == no_texture
                              ? std::vector<MeshTexture>{}
                              : make_mipmaps(mesh.textures[static_cast<std::size_t>(texture)], alpha_cutoff));
        stored.groups.push_back(std::move(group));
    }
    pack_mesh(baked);
    return baked;
}

}  // namespace sward::gpu
