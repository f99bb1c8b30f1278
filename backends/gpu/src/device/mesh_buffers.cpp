#include "device/mesh_buffers.hpp"

#include "device/uploads.hpp"

namespace sward::gpu {

Result<std::shared_ptr<const StoredMesh>> MeshBuffers::create(Device& device, const BakedMesh& baked) {
    auto mesh = std::make_shared<MeshBuffers>(baked.stored);
    for (const std::vector<MeshTexture>& levels : baked.mipmaps) {
        Texture& texture = mesh->textures.emplace_back();
        if (levels.empty()) continue;
        const TextureShape shape{.size = {levels[0].width, levels[0].height},
                                 .levels = static_cast<std::uint32_t>(levels.size())};
        if (Status status = assign(texture, device.make_texture(shape, levels)); !status) return status.error();
    }
    Status status = assign(mesh->vertices, make_buffer_of<BakedVertex>(device, baked.vertices));
    if (status) status = assign(mesh->indices, make_buffer_of<std::uint32_t>(device, baked.indices));
    if (!status) return status.error();
    mesh->geometry = device.make_geometry(mesh->indices, &mesh->vertices);
    return std::shared_ptr<const StoredMesh>(std::move(mesh));
}

}  // namespace sward::gpu
