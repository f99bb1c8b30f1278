#include "plant/detail_levels.hpp"

#include <meshoptimizer.h>

#include <glm/geometric.hpp>

#include "plant/mesh_parts.hpp"

namespace sward::io {
namespace {

double area_of(const MeshPart& part) {
    double sum = 0;
    for (std::size_t i = 0; i < part.indices.size(); i += 3) sum += glm::length(glm::dvec3(face_normal(part, i))) / 2;
    return sum;
}

std::size_t triangles_of(const MeshLevel& level) {
    std::size_t count = 0;
    for (const MeshPart& part : level.parts) count += part.indices.size() / 3;
    return count;
}

/// `error` is a share of the part's size.
MeshPart simplified(const MeshPart& full, std::size_t most_indices, float error) {
    // A flat-shaded mesh is all seams, which cannot collapse. From afar its normals matter less than its triangles.
    const MeshVertex& first = full.vertices.front();
    const meshopt_Stream all_but_normals[] = {{&first.position, sizeof first.position, sizeof first},
                                              {&first.uv, sizeof first.uv, sizeof first},
                                              {&first.colour, sizeof first.colour, sizeof first}};
    MeshPart part = full;
    meshopt_generateShadowIndexBufferMulti(part.indices.data(), full.indices.data(), full.indices.size(),
                                           full.vertices.size(), all_but_normals, std::size(all_but_normals));
    drop_unused_vertices(part);
    const std::vector<std::uint32_t> welded = part.indices;
    part.indices.resize(meshopt_simplify(part.indices.data(), welded.data(), welded.size(),
                                         &part.vertices[0].position.x, part.vertices.size(), sizeof first, most_indices,
                                         error, 0, nullptr));
    drop_unused_vertices(part);
    return part;
}

}  // namespace

void generate_levels(Mesh& mesh) {
    constexpr std::size_t few_triangles = 16;
    constexpr double least_area = 0.7;  // Thin leaves collapse at little geometric error, and the plant goes bald.
    for (const float error : {0.015F, 0.04F, 0.1F}) {
        const std::size_t before = triangles_of(mesh.levels.back());
        if (before <= few_triangles) return;
        MeshLevel level = mesh.levels.back();
        for (std::size_t index = 0; index < level.parts.size(); ++index) {
            const MeshPart& full = mesh.levels.front().parts[index];
            const double needed = least_area * area_of(full);
            for (const float tolerated : {error, error / 2}) {
                MeshPart part = simplified(full, level.parts[index].indices.size() / 9 * 3, tolerated);
                if (part.indices.empty() || area_of(part) < needed) continue;
                if (part.indices.size() < level.parts[index].indices.size()) level.parts[index] = std::move(part);
                break;
            }
        }
        if (triangles_of(level) * 5 <= before * 4) mesh.levels.push_back(std::move(level));
    }
}

}  // namespace sward::io
