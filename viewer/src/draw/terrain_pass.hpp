#pragma once

#include <cstdint>

#include "draw/gl_objects.hpp"
#include "draw/ground_maps.hpp"

namespace sward::viewer {

/// Draws the blocks of the clipmap that the eye sees, in one call.
class TerrainPass {
public:
    TerrainPass(const Gl& gl, const Clipmap& clipmap);

    /// Returns the number of triangles.
    std::uint64_t draw(const Programs& programs, const GroundMaps& maps, const SceneBlock& scene, double eye_height);

private:
    const Gl* gl_;
    Buffer indices_;
    Buffer blocks_;
    VertexArray vertices_;
    int index_count_ = 0;
};

}  // namespace sward::viewer
