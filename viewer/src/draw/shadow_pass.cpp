#include "draw/shadow_pass.hpp"

#include <algorithm>

namespace sward::viewer {

static_assert(cascade_count <= gl::max_cascades);

ShadowPass::ShadowPass(const Gl& gl, int size) : gl_(&gl), size_(size) {
    // Without shadows a texel remains, since the shaders' sampler must have a texture of its kind.
    const int side = std::max(size, 1);
    maps_ = make_texture(gl, {GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT16, side, side, cascade_count});
    gl.TextureParameteri(maps_.name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl.TextureParameteri(maps_.name(), GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    if (size == 0) return;
    for (std::size_t i = 0; i < framebuffers_.size(); ++i) {
        framebuffers_[i] = make_framebuffer(gl, 0);
        gl.NamedFramebufferTextureLayer(framebuffers_[i].name(), GL_DEPTH_ATTACHMENT, maps_.name(), 0,
                                        static_cast<GLint>(i));
    }
    shadows_.texture = maps_.name();
    shadows_.cascade_count = cascade_count;
    shadows_.depth = {.reversed = true, .zero_to_one = true, .orthographic = true};
}

void ShadowPass::fit(const Frame& frame, SceneBlock& scene) {
    if (size_ == 0) return;
    cascades_ = fit_cascades(frame.camera, frame.size, scene.sun_direction, size_, frame.eye_height);
    for (std::size_t i = 0; i < cascades_.size(); ++i) {
        scene.cascades[i] = cascades_[i].pose.to_clip();
        scene.cascade_texels[static_cast<int>(i)] = cascades_[i].texel;
        shadows_.cascades[i] = cascades_[i].pose.at(frame.camera.position);
    }
}

Status ShadowPass::draw(const Programs& programs, const Frame& frame, const ShapePass& shapes, gl::Backend& grass,
                        const gl::CameraView* grass_view) {
    gl_->BindTextureUnit(unit::cascades, 0);
    for (std::size_t i = 0; i < shadows_.cascade_count; ++i) {
        gl_->BindFramebuffer(GL_FRAMEBUFFER, framebuffers_[i].name());
        gl_->Viewport(0, 0, size_, size_);
        gl_->Clear(GL_DEPTH_BUFFER_BIT);
        shapes.draw_spheres(programs, frame, cascades_[i].pose.to_clip(), gl::Pass::depth);
        if (grass_view == nullptr) continue;
        const gl::CameraView view{.pose = shadows_.cascades[i],
                                  .depth = shadows_.depth,
                                  .viewport_height = static_cast<std::uint32_t>(size_),
                                  .only_seen_shadows = true};
        if (Status culled = grass.cull_shadow_ahead(cameras_[i], view, *grass_view); !culled) return culled;
        if (Status drawn = grass.draw(cameras_[i], {.pass = gl::Pass::depth}); !drawn) return drawn;
    }
    gl_->BindTextureUnit(unit::cascades, maps_.name());
    return {};
}

gl::CameraStats ShadowPass::stats() const {
    gl::CameraStats sum;
    for (const gl::Camera& camera : cameras_) {
        const gl::CameraStats one = camera.stats();
        sum.patches += one.patches;
        sum.clusters += one.clusters;
        sum.drawn += one.drawn;
        sum.triangles += one.triangles;
        sum.dropped += one.dropped;
        sum.draw_calls += one.draw_calls;
        sum.cull_ms += one.cull_ms;
        sum.depth_ms += one.depth_ms;
    }
    return sum;
}

}  // namespace sward::viewer
