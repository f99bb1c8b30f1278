#include "plant/mesh_parts.hpp"

#include <meshoptimizer.h>

#include <glm/geometric.hpp>

namespace sward::io {

glm::vec3 face_normal(const MeshPart& part, std::size_t first_index) {
    const auto corner = [&](std::size_t n) { return to_glm(part.vertices[part.indices[first_index + n]].position); };
    return glm::cross(corner(1) - corner(0), corner(2) - corner(0));
}

void drop_unused_vertices(MeshPart& part) {
    std::vector<MeshVertex> used(part.vertices.size());
    used.resize(meshopt_optimizeVertexFetch(used.data(), part.indices.data(), part.indices.size(), part.vertices.data(),
                                            part.vertices.size(), sizeof(MeshVertex)));
    used.shrink_to_fit();
    part.vertices = std::move(used);
}

void append_part(MeshPart& to, const MeshPart& part) {
    for (const std::uint32_t index : part.indices)
        to.indices.push_back(index + static_cast<std::uint32_t>(to.vertices.size()));
    to.vertices.insert(to.vertices.end(), part.vertices.begin(), part.vertices.end());
}

}  // namespace sward::io
