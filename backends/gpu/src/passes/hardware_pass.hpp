// The hardware rasteriser: one call for near blades, one for the rest, and one for each texture of each mesh.
#pragma once

#include <string_view>

#include "passes/cull_result.hpp"

namespace sward::gpu {

class HardwarePass {
public:
    struct Programs {
        Program blades;
        /// For blades too far to show a surface, whose varyings alone would make them a quarter slower. None if the
        /// shading reads nothing of a surface.
        Program plain_blades;
        Program meshes;
        ColourMasks blade_outputs;
        ColourMasks mesh_outputs;
    };

    explicit HardwarePass(Device& device) : device_(device) {}
    Status create_objects();

    /// A refusal carries the compiler's log.
    Result<Programs> compile(std::string_view shade, Pass pass, bool flat_shadows);

    /// The pass has begun, and the shadow maps are bound. Each returns its number of draw calls.
    void begin(const CameraState& camera, const layout::DrawUniforms& uniforms) const;
    [[nodiscard]] std::uint32_t draw_blades(const CameraState& camera, const Programs& programs) const;
    [[nodiscard]] std::uint32_t draw_mesh(const CameraState& camera, const MeshDraw& draw, const Programs& programs,
                                          bool alpha_to_coverage) const;

private:
    Device& device_;
    Uniforms uniforms_;
    Buffer blade_indices_;
    Geometry blade_geometry_;
    Texture white_;
};

}  // namespace sward::gpu
