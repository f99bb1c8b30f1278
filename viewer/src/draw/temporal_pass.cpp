#include "draw/temporal_pass.hpp"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "draw/vectors.hpp"

namespace sward::viewer {
namespace {

constexpr int jitter_period = 8;

/// Halton's sequence, from 0 to 1.
float radical_inverse(int index, int base) {
    float value = 0.0F;
    for (float digit = 1.0F; index > 0; index /= base) {
        digit /= static_cast<float>(base);
        value += digit * static_cast<float>(index % base);
    }
    return value;
}

/// From positions relative to `origin`.
glm::dmat4 clip_matrix(const gl::CameraPose& pose, const Vec3d& origin) {
    const glm::dmat4 matrix =
        glm::dmat4(glm::make_mat4(pose.projection.data())) * glm::dmat4(glm::make_mat4(pose.view.data()));
    return glm::translate(matrix, to_glm(origin) - to_glm(pose.position));
}

Texture like_target(const Gl& gl, const SceneTarget& target) {
    return make_texture(gl, {.width = target.desc().size.width, .height = target.desc().size.height});
}

}  // namespace

TemporalPass::TemporalPass(const Gl& gl, const SceneTarget& target)
    : gl_(&gl),
      target_(&target),
      motion_(like_target(gl, target)),
      motion_framebuffer_(make_framebuffer(gl, motion_.name(), target.depth().name())),
      history_{like_target(gl, target), like_target(gl, target)} {}

glm::vec2 TemporalPass::jitter() const {
    const int index = frames_ % jitter_period + 1;
    const FrameSize size = target_->desc().size;
    // Eight of Halton's points have this mean, and would shift the picture by it.
    const glm::vec2 mean(0.445F, 0.5F);
    return (glm::vec2(radical_inverse(index, 2), radical_inverse(index, 3)) - mean) * 2.0F /
           glm::vec2(size.width, size.height);
}

void TemporalPass::begin_motion() const {
    constexpr std::array<float, 4> none{};
    gl_->BindFramebuffer(GL_FRAMEBUFFER, motion_framebuffer_.name());
    gl_->ClearBufferfv(GL_COLOR, 0, none.data());
}

const Texture& TemporalPass::resolve(const Programs& programs, const gl::CameraPose& pose) {
    const Gl& gl = *gl_;
    const glm::mat4 to_previous =
        clip_matrix(previous_.value_or(pose), pose.position) * glm::inverse(clip_matrix(pose, pose.position));
    std::swap(history_[0], history_[1]);
    gl.UseProgram(programs.temporal.name());
    gl.UniformMatrix4fv(0, 1, GL_FALSE, &to_previous[0][0]);
    gl.Uniform1f(4, 1.0F / static_cast<float>(std::min(frames_ + 1, jitter_period)));
    gl.BindTextureUnit(0, target_->radiance().name());
    gl.BindTextureUnit(1, target_->depth().name());
    gl.BindTextureUnit(unit::history, history_[1].name());
    gl.BindTextureUnit(unit::motion, motion_.name());
    gl.BindImageTexture(0, history_[0].name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    dispatch_over(gl, target_->desc().size);
    previous_ = pose;
    frames_ = frames_ < settling_frames + jitter_period ? frames_ + 1 : settling_frames + 1;
    return history_[0];
}

}  // namespace sward::viewer
