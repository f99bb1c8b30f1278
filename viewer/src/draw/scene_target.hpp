#pragma once

#include <optional>
#include <vector>

#include "draw/frame.hpp"
#include "draw/gl_objects.hpp"
#include "draw/programs.hpp"

namespace sward::viewer {

struct SceneTargetDesc {
    FrameSize size;
    int samples = 1;
    bool glow = false;
    bool operator==(const SceneTargetDesc&) const = default;
};

/// Runs the bound compute shader for each pixel, and makes the image that it writes ready for later passes.
void dispatch_over(const Gl& gl, FrameSize size);

/// A texture that can be drawn into.
struct RenderTarget {
    RenderTarget(const Gl& gl, FrameSize size, GLenum format);

    FrameSize size;
    Texture texture;
    Framebuffer framebuffer;
};

/// What the scene is drawn into, and the passes that make a picture of it: resolve, glow and tone mapping.
class SceneTarget {
public:
    /// Takes fewer samples than asked for if the driver has no more.
    static Result<SceneTarget> create(const Gl& gl, const SceneTargetDesc& desc);

    [[nodiscard]] const SceneTargetDesc& desc() const { return desc_; }
    [[nodiscard]] bool multisampled() const { return samples_ > 1; }
    [[nodiscard]] const Texture& radiance() const { return radiance_; }
    [[nodiscard]] const Texture& depth() const { return depth_; }
    /// The light of the last frame presented, with its depth in metres in alpha.
    [[nodiscard]] const Texture& resolved() const { return pyramid_.front().texture; }

    /// Binds the target and clears its depth.
    void begin() const;
    /// Stands in for multisampling on the outlines of what has been drawn so far.
    void smooth_silhouettes(const Programs& programs) const;
    /// `light` is `radiance()`, or a texture like it.
    void present(const Programs& programs, const Texture& light, float exposure, GLuint framebuffer, FrameSize size);

private:
    SceneTarget(const Gl& gl, const SceneTargetDesc& desc, int samples);

    void fill(GLuint framebuffer, FrameSize size, const Texture& source) const;
    void spread_glow(const Programs& programs) const;

    const Gl* gl_;
    SceneTargetDesc desc_;
    int samples_;
    Texture radiance_;
    Texture depth_;
    Framebuffer framebuffer_;
    std::vector<RenderTarget> pyramid_;        ///< The resolved light, then the glow at half the size each time.
    std::optional<RenderTarget> tone_mapped_;  ///< For a target that is smaller than its picture.
    VertexArray vertices_;
};

}  // namespace sward::viewer
