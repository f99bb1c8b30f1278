// A mesh's objects on the device.
#pragma once

#include <memory>
#include <vector>

#include "device/device.hpp"
#include "looks/stored_mesh.hpp"

namespace sward::gpu {

struct MeshBuffers : StoredMesh {
    explicit MeshBuffers(const StoredMesh& stored) : StoredMesh(stored) {}

    Buffer vertices;
    Buffer indices;
    Geometry geometry;
    std::vector<Texture> textures;  ///< By group. None for plain colour.

    static Result<std::shared_ptr<const StoredMesh>> create(Device& device, const BakedMesh& baked);

    /// For a mesh that `create` made.
    static const MeshBuffers& of(const StoredMesh& mesh) { return static_cast<const MeshBuffers&>(mesh); }
};

}  // namespace sward::gpu
