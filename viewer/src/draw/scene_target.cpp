#include "draw/scene_target.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "draw/scene_block.hpp"

namespace sward::viewer {
namespace {

constexpr float glow_share = 0.07F;

Texture make_layer(const Gl& gl, FrameSize size, int samples, GLenum format) {
    const GLenum target = samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    return make_texture(gl, {target, format, size.width, size.height, samples});
}

GLint limit(const Gl& gl, GLenum name) {
    GLint value = 0;
    gl.GetIntegerv(name, &value);
    return value;
}

}  // namespace

void dispatch_over(const Gl& gl, FrameSize size) {
    const auto groups = [](int pixels) {
        return static_cast<GLuint>((pixels + bake_group_size - 1) / bake_group_size);
    };
    gl.DispatchCompute(groups(size.width), groups(size.height), 1);
    gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
}

RenderTarget::RenderTarget(const Gl& gl, FrameSize size, GLenum format)
    : size(size), texture(make_layer(gl, size, 1, format)), framebuffer(make_framebuffer(gl, texture.name())) {}

Result<SceneTarget> SceneTarget::create(const Gl& gl, const SceneTargetDesc& desc) {
    const std::string picture =
        "a picture of " + std::to_string(desc.size.width) + "x" + std::to_string(desc.size.height) + " pixels";
    const GLint largest = limit(gl, GL_MAX_TEXTURE_SIZE);
    if (std::max(desc.size.width, desc.size.height) > largest) {
        return Error{picture + " is too large: this driver draws at most " + std::to_string(largest) + " a side"};
    }
    SceneTarget target(
        gl, desc,
        std::min({desc.samples, limit(gl, GL_MAX_COLOR_TEXTURE_SAMPLES), limit(gl, GL_MAX_DEPTH_TEXTURE_SAMPLES)}));
    for (const Framebuffer* framebuffer : {&target.framebuffer_, &target.pyramid_.front().framebuffer}) {
        if (gl.CheckNamedFramebufferStatus(framebuffer->name(), GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            return Error{"the driver has no room for " + picture, ErrorKind::out_of_memory};
        }
    }
    return target;
}

SceneTarget::SceneTarget(const Gl& gl, const SceneTargetDesc& desc, int samples)
    : gl_(&gl),
      desc_(desc),
      samples_(samples),
      radiance_(make_layer(gl, desc.size, samples, GL_RGBA16F)),
      depth_(make_layer(gl, desc.size, samples, GL_DEPTH_COMPONENT32F)),
      framebuffer_(make_framebuffer(gl, radiance_.name(), depth_.name())),
      vertices_(make_vertex_array(gl)) {
    pyramid_.emplace_back(gl, desc.size, GL_RGBA16F);
    // The widest glow is the same share of the picture at any size.
    while (desc.glow && std::min(pyramid_.back().size.width, pyramid_.back().size.height) > 24) {
        const FrameSize last = pyramid_.back().size;
        pyramid_.emplace_back(gl, FrameSize{(last.width + 1) / 2, (last.height + 1) / 2}, GL_RGBA16F);
    }
}

void SceneTarget::begin() const {
    gl_->BindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    gl_->Viewport(0, 0, desc_.size.width, desc_.size.height);
    gl_->Clear(GL_DEPTH_BUFFER_BIT);
}

void SceneTarget::smooth_silhouettes(const Programs& programs) const {
    const Gl& gl = *gl_;
    gl.UseProgram(programs.silhouettes.name());
    gl.BindTextureUnit(1, depth_.name());
    // Neighbours read each other, so the result goes by way of a texture that is free until the frame is presented.
    for (const auto& [from, to] : {std::pair{&radiance_, &resolved()}, std::pair{&resolved(), &radiance_}}) {
        gl.BindTextureUnit(0, from->name());
        gl.BindImageTexture(0, to->name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
        gl.Uniform1i(0, to == &radiance_ ? 1 : 0);
        dispatch_over(gl, desc_.size);
    }
}

void SceneTarget::fill(GLuint framebuffer, FrameSize size, const Texture& source) const {
    gl_->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl_->Viewport(0, 0, size.width, size.height);
    gl_->BindTextureUnit(0, source.name());
    gl_->DrawArrays(GL_TRIANGLES, 0, 3);
}

void SceneTarget::spread_glow(const Programs& programs) const {
    const Gl& gl = *gl_;
    gl.UseProgram(programs.blur.name());
    for (std::size_t i = 1; i < pyramid_.size(); ++i) {
        fill(pyramid_[i].framebuffer.name(), pyramid_[i].size, pyramid_[i - 1].texture);
    }
    gl.Enable(GL_BLEND);
    gl.BlendColor(0.0F, 0.0F, 0.0F, 0.7F);
    gl.BlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    for (std::size_t i = pyramid_.size() - 2; i >= 1; --i) {
        fill(pyramid_[i].framebuffer.name(), pyramid_[i].size, pyramid_[i + 1].texture);
    }
    gl.Disable(GL_BLEND);
}

void SceneTarget::present(const Programs& programs, const Texture& light, float exposure, GLuint framebuffer,
                          FrameSize size) {
    const Gl& gl = *gl_;
    gl.Disable(GL_DEPTH_TEST);
    gl.BindVertexArray(vertices_.name());
    gl.UseProgram((multisampled() ? programs.resolve_multisampled : programs.resolve).name());
    gl.Uniform1i(0, samples_);
    gl.Uniform1f(1, near_plane);
    gl.BindTextureUnit(1, depth_.name());
    fill(pyramid_.front().framebuffer.name(), desc_.size, light);

    const bool glows = pyramid_.size() > 1;
    if (glows) spread_glow(programs);
    gl.UseProgram(programs.tone_map.name());
    gl.Uniform1f(0, exposure);
    gl.Uniform1f(1, glows ? glow_share : 0.0F);
    gl.BindTextureUnit(1, pyramid_[glows ? 1 : 0].texture.name());
    if (desc_.size.width >= size.width) {
        fill(framebuffer, size, resolved());
        return;
    }
    // Tone mapping costs more than enlarging, so it is done on the fewer pixels.
    if (!tone_mapped_) tone_mapped_.emplace(gl, desc_.size, GL_RGBA8);
    fill(tone_mapped_->framebuffer.name(), desc_.size, resolved());
    gl.BlitNamedFramebuffer(tone_mapped_->framebuffer.name(), framebuffer, 0, 0, desc_.size.width, desc_.size.height, 0,
                            0, size.width, size.height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.Viewport(0, 0, size.width, size.height);
}

}  // namespace sward::viewer
