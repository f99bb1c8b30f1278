#pragma once

#include "draw/gl_objects.hpp"
#include "draw/ground_palette.hpp"

namespace sward::viewer {

/// A palette on the GPU, as palette.glsl reads it.
class PaletteTextures {
public:
    explicit PaletteTextures(const Gl& gl) : gl_(&gl), block_(make_buffer(gl)) {}

    /// Uploads the images if they are others than last time, and binds everything.
    void bind(const GroundPalette& palette, const Vec3d& eye);

private:
    using Image = std::shared_ptr<const MeshTexture>;

    const Gl* gl_;
    Buffer block_;
    Image map_image_;
    Texture map_;
    std::vector<Image> tile_images_;
    Texture tiles_;
};

}  // namespace sward::viewer
