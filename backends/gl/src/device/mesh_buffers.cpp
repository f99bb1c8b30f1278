#include "device/mesh_buffers.hpp"

#include <cstddef>
#include <span>

#include "device/state_guard.hpp"

namespace sward::gl {
namespace {

Result<Texture> upload_texture(Device& device, std::span<const MeshTexture> levels) {
    const auto side = [](std::uint32_t texels) { return static_cast<GLsizei>(texels); };
    Result<Texture> texture = make_texture(device, {GL_SRGB8_ALPHA8, 4, side(levels[0].width), side(levels[0].height),
                                                    static_cast<GLsizei>(levels.size())});
    if (!texture) return texture;
    StateGuard state(device);
    state.unpack_tightly();
    for (std::size_t i = 0; i < levels.size(); ++i) {
        device.gl.TextureSubImage2D(texture->name(), static_cast<GLint>(i), 0, 0, side(levels[i].width),
                                    side(levels[i].height), GL_RGBA, GL_UNSIGNED_BYTE, levels[i].pixels.data());
    }
    return texture;
}

Status upload_geometry(Device& device, MeshBuffers& mesh, std::span<const gpu::BakedVertex> vertices,
                       std::span<const std::uint32_t> indices) {
    Status status = assign(mesh.vertices, make_buffer(device, vertices.size_bytes(), vertices.data()));
    if (status) status = assign(mesh.indices, make_buffer(device, indices.size_bytes(), indices.data()));
    if (!status) return status;
    mesh.vertex_array = make_vertex_array(device.gl);

    const Gl& gl = device.gl;
    const GLuint array = mesh.vertex_array.name();
    gl.VertexArrayVertexBuffer(array, 0, mesh.vertices.name(), 0, sizeof(gpu::BakedVertex));
    gl.VertexArrayElementBuffer(array, mesh.indices.name());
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

Result<std::shared_ptr<const gpu::StoredMesh>> MeshBuffers::create(Device& device, const gpu::BakedMesh& baked) {
    auto mesh = std::make_shared<MeshBuffers>(baked.stored);
    for (const std::vector<MeshTexture>& levels : baked.mipmaps) {
        Texture& texture = mesh->textures.emplace_back();
        if (levels.empty()) continue;
        if (Status status = assign(texture, upload_texture(device, levels)); !status) return status.error();
    }
    if (Status status = upload_geometry(device, *mesh, baked.vertices, baked.indices); !status) return status.error();
    return std::shared_ptr<const gpu::StoredMesh>(std::move(mesh));
}

}  // namespace sward::gl
