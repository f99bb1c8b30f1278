#include "plant/detail_levels.hpp"

#include <meshoptimizer.h>

#include <cmath>

namespace sward::io {
namespace {

double area_of(const MeshPart& part) {
    double sum = 0;
    for (std::size_t i = 0; i < part.indices.size(); i += 3) {
        const Vec3f& a = part.vertices[part.indices[i]].position;
        const Vec3f& b = part.vertices[part.indices[i + 1]].position;
        const Vec3f& c = part.vertices[part.indices[i + 2]].position;
        const Vec3d u{b.x - a.x, b.y - a.y, b.z - a.z};
        const Vec3d v{c.x - a.x, c.y - a.y, c.z - a.z};
        sum += std::hypot(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x) / 2;
    }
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
