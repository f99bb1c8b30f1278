// Draws a camera's plants: one call for all blades, and one for each texture of each mesh.
#pragma once

#include <map>
#include <string_view>

#include "passes/cull_result.hpp"
#include "sward/gl/frame.hpp"

namespace sward::gl {

class DrawPass {
public:
    explicit DrawPass(Device& device) : device_(device) {}
    Status create_objects();

    Result<Shading> add_shading(std::string_view glsl);
    void remove_shading(Shading shading);

    Status draw(Camera::State& camera, const DrawOptions& options, bool timed);

private:
    struct Programs {
        Program blades;
        Program meshes;
    };

    Status compile(Programs& programs, std::string_view shade);
    Status create_blade_indices();
    Status create_textures();
    [[nodiscard]] Result<const Programs*> programs_for(const Camera::State& camera, const DrawOptions& options) const;
    void set_raster_state(StateGuard& state, const Camera::State& camera, const DrawOptions& options) const;
    std::uint32_t draw_meshes(StateGuard& state, const Camera::State& camera) const;

    Device& device_;
    Programs depth_;
    Programs motion_;
    std::map<Shading, Programs> shadings_;
    std::uint32_t last_shading_ = 0;
    Buffer uniforms_;
    Buffer blade_indices_;
    Object blade_vertex_array_;
    Texture white_;
    Texture no_shadow_map_;
    Object shadow_sampler_;
    Object reversed_shadow_sampler_;
    Object clamping_sampler_;
    Object repeating_sampler_;
};

}  // namespace sward::gl
