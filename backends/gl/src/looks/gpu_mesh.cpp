#include "looks/gpu_mesh.hpp"

#include <algorithm>
#include <cstddef>
#include <map>

#include <glm/geometric.hpp>

#include "device/state_guard.hpp"
#include "looks/mipmaps.hpp"
#include "to_glm.hpp"

namespace sward::gl {
namespace {

/// The inputs of draw/mesh.glsl. A material's colour and cutoff are baked in, so parts differ only by texture.
struct Vertex {
    glm::vec4 position_along;
    glm::vec4 normal_cutoff;
    glm::vec3 colour;
    glm::vec2 uv;
};

Vertex bake(const MeshVertex& vertex, const MeshMaterial& material, float height) {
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

void measure(GpuMesh& gpu, const Mesh& mesh) {
    gpu.levels = static_cast<std::uint32_t>(mesh.levels.size());
    gpu.height = 1e-3F;
    for (const MeshLevel& level : mesh.levels) {
        for (const MeshPart& part : level.parts) {
            for (const MeshVertex& vertex : part.vertices) {
                gpu.height = std::max(gpu.height, vertex.position.y);
                gpu.radius = std::max(gpu.radius, glm::length(to_glm(vertex.position)));
            }
        }
    }
}

Result<Texture> upload_texture(Device& device, const MeshTexture& image, float alpha_cutoff) {
    const auto side = [](std::uint32_t texels) { return static_cast<GLsizei>(texels); };
    const std::vector<MeshTexture> levels = make_mipmaps(image, alpha_cutoff);
    Result<Texture> texture = make_texture(
        device, {GL_SRGB8_ALPHA8, 4, side(image.width), side(image.height), static_cast<GLsizei>(levels.size())});
    if (!texture) return texture;
    StateGuard state(device);
    state.unpack_tightly();
    for (std::size_t i = 0; i < levels.size(); ++i) {
        device.gl.TextureSubImage2D(texture->name(), static_cast<GLint>(i), 0, 0, side(levels[i].width),
                                    side(levels[i].height), GL_RGBA, GL_UNSIGNED_BYTE, levels[i].pixels.data());
    }
    return texture;
}

Status upload_geometry(Device& device, GpuMesh& gpu, std::span<const Vertex> vertices,
                       std::span<const std::uint32_t> indices) {
    Status status = assign(gpu.vertices, make_buffer(device, vertices.size_bytes(), vertices.data()));
    if (status) status = assign(gpu.indices, make_buffer(device, indices.size_bytes(), indices.data()));
    if (!status) return status;
    gpu.vertex_array = make_vertex_array(device);

    const Gl& gl = device.gl;
    const GLuint array = gpu.vertex_array.name();
    gl.VertexArrayVertexBuffer(array, 0, gpu.vertices.name(), 0, sizeof(Vertex));
    gl.VertexArrayElementBuffer(array, gpu.indices.name());
    GLuint location = 0;
    GLuint offset = 0;
    for (const GLuint floats : {4U, 4U, 3U, 2U}) {
        gl.EnableVertexArrayAttrib(array, location);
        gl.VertexArrayAttribFormat(array, location, static_cast<GLint>(floats), GL_FLOAT, GL_FALSE, offset);
        gl.VertexArrayAttribBinding(array, location++, 0);
        offset += floats * GLuint{sizeof(float)};
    }
    return {};
}

}  // namespace

Result<std::shared_ptr<const GpuMesh>> GpuMesh::create(Device& device, const Mesh& mesh) {
    auto gpu = std::make_shared<GpuMesh>();
    measure(*gpu, mesh);
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    // Mipmaps depend on the cutoff, so it is part of a group's key.
    std::map<std::pair<std::int32_t, float>, Group> groups;
    for (std::uint32_t level = 0; level < gpu->levels; ++level) {
        for (const MeshPart& part : mesh.levels[level].parts) {
            const MeshMaterial& material = mesh.materials[part.material];
            Group& group = groups[{material.texture, material.texture == no_texture ? 0 : material.alpha_cutoff}];
            group.repeats = group.repeats || std::any_of(part.vertices.begin(), part.vertices.end(), tiles);
            group.commands.push_back({static_cast<std::uint32_t>(part.indices.size()), 0,
                                      static_cast<std::uint32_t>(indices.size()), static_cast<int>(vertices.size()),
                                      level});
            for (const MeshVertex& vertex : part.vertices) vertices.push_back(bake(vertex, material, gpu->height));
            indices.insert(indices.end(), part.indices.begin(), part.indices.end());
        }
    }
    for (auto& [key, group] : groups) {
        if (key.first != no_texture) {
            Result<Texture> texture =
                upload_texture(device, mesh.textures[static_cast<std::size_t>(key.first)], key.second);
            if (!texture) return texture.error();
            group.texture = std::move(*texture);
        }
        gpu->groups.push_back(std::move(group));
    }
    if (Status status = upload_geometry(device, *gpu, vertices, indices); !status) return status.error();
    return std::shared_ptr<const GpuMesh>(std::move(gpu));
}

}  // namespace sward::gl
