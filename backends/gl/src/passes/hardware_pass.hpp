// The hardware rasteriser: one call for all blades, and one for each texture of each mesh.
#pragma once

#include <array>
#include <map>
#include <string_view>

#include "passes/cull_result.hpp"

namespace sward::gl {

class HardwarePass {
public:
    struct Programs {
        Program blades;
        Program meshes;
        ColourMasks blade_outputs;
        ColourMasks mesh_outputs;
    };

    explicit HardwarePass(Device& device) : device_(device) {}
    Status create_objects();

    /// A refusal carries the driver's log.
    Result<Programs> compile(std::string_view shade, bool flat_shadows);

    /// The depth test, the masks and the shadow maps are set already. Each returns its number of draw calls.
    void begin(StateGuard& state, const Camera::State& camera, const layout::DrawUniforms& uniforms) const;
    std::uint32_t draw_blades(StateGuard& state, const Camera::State& camera, const Programs& programs) const;
    std::uint32_t draw_mesh(StateGuard& state, const gpu::MeshDraw& draw, const Programs& programs) const;

private:
    Device& device_;
    Buffer uniforms_;
    Buffer blade_indices_;
    Object blade_vertex_array_;
    Texture white_;
    std::map<std::array<Wrap, 2>, Object> samplers_;
};

}  // namespace sward::gl
