// A Mesh on the GPU.
#pragma once

#include <memory>
#include <vector>

#include "device/layout.hpp"
#include "device/objects.hpp"
#include "sward/mesh.hpp"

namespace sward::gl {

struct GpuMesh {
    /// The parts of every level that share a texture, which one call draws.
    struct Group {
        Texture texture;  ///< None for plain colour.
        bool repeats = false;
        std::vector<layout::DrawCommand> commands;  ///< Each has its level in `first_plant`.
    };

    Buffer vertices;
    Buffer indices;
    Object vertex_array;
    std::vector<Group> groups;
    std::uint32_t levels = 0;
    float height = 0;
    float radius = 0;  ///< About the root.

    /// The mesh must be valid.
    static Result<std::shared_ptr<const GpuMesh>> create(Device& device, const Mesh& mesh);
};

}  // namespace sward::gl
