// A mesh's GL objects.
#pragma once

#include <memory>
#include <vector>

#include "device/objects.hpp"
#include "looks/stored_mesh.hpp"

namespace sward::gl {

struct MeshBuffers : gpu::StoredMesh {
    explicit MeshBuffers(const gpu::StoredMesh& stored) : gpu::StoredMesh(stored) {}

    Buffer vertices;
    Buffer indices;
    Object vertex_array;
    std::vector<Texture> textures;  ///< By group. None for plain colour.

    static Result<std::shared_ptr<const gpu::StoredMesh>> create(Device& device, const gpu::BakedMesh& baked);

    /// For a mesh that `create` made.
    static const MeshBuffers& of(const gpu::StoredMesh& mesh) { return static_cast<const MeshBuffers&>(mesh); }
};

}  // namespace sward::gl
