#pragma once

#include "gl_object.hpp"

namespace sward::viewer {

using gl::Buffer, gl::Framebuffer, gl::Gl, gl::Object, gl::Program, gl::Texture, gl::VertexArray;

struct TextureDesc {
    GLenum target = GL_TEXTURE_2D;
    GLenum format = GL_RGBA16F;
    int width = 1;
    int height = 1;
    int depth = 1;  ///< Slices, layers or samples, by the target.
    int mip_levels = 1;
    GLint wrap = GL_CLAMP_TO_EDGE;
};

/// Filtered linearly.
[[nodiscard]] Texture make_texture(const Gl& gl, const TextureDesc& desc);
/// Fills the smaller levels, and has up to `anisotropy` samples taken at a slant where the driver can.
void finish_mipmaps(const Gl& gl, const Texture& texture, float anisotropy);
[[nodiscard]] Buffer make_buffer(const Gl& gl);
/// Either texture may be 0.
[[nodiscard]] Framebuffer make_framebuffer(const Gl& gl, GLuint colour, GLuint depth = 0);

}  // namespace sward::viewer
