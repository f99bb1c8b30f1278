#pragma once

#include <array>

#include "draw/gl_objects.hpp"
#include "draw/matrices.hpp"
#include "draw/shape_pass.hpp"
#include "sward/gl/backend.hpp"

namespace sward::viewer {

/// The sun's shadow cascades, which grass and spheres cast into, and they and the terrain read.
class ShadowPass {
public:
    /// `size` is the texels along a side; 0 casts no shadows.
    ShadowPass(const Gl& gl, int size);

    /// Puts the cascades around the eye, and says in `scene` where they lie.
    void fit(const Frame& frame, SceneBlock& scene);
    /// Draws the casters, then binds the maps. `grass_view` is the camera's, or null for no grass.
    Status draw(const Programs& programs, const Frame& frame, const ShapePass& shapes, gl::Backend& grass,
                const gl::CameraView* grass_view);

    [[nodiscard]] const gl::Shadows& for_grass() const { return shadows_; }
    [[nodiscard]] gl::CameraStats stats() const;

private:
    const Gl* gl_;
    int size_;
    Texture maps_;
    std::array<Framebuffer, cascade_count> framebuffers_;
    std::array<Cascade, cascade_count> cascades_{};
    std::array<gl::Camera, cascade_count> cameras_;
    gl::Shadows shadows_;
};

}  // namespace sward::viewer
