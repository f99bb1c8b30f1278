#pragma once

#include <glad/gl.h>

#include <utility>

namespace sward::viewer {

/// The viewer's own table of GL functions. It outlives every object made with it.
using Gl = GladGLContext;

/// Owns one GL object. `Delete` is the member of the table that frees it.
template <auto Delete>
class GlObject {
public:
    GlObject() = default;
    GlObject(const Gl& gl, GLuint name) : gl_(&gl), name_(name) {}
    GlObject(GlObject&& other) noexcept : gl_(other.gl_), name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(gl_, other.gl_);
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlObject() {
        if (name_ == 0) return;
        if constexpr (requires { (gl_->*Delete)(name_); }) {
            (gl_->*Delete)(name_);
        } else {
            (gl_->*Delete)(1, &name_);
        }
    }

    [[nodiscard]] GLuint name() const { return name_; }

private:
    const Gl* gl_ = nullptr;
    GLuint name_ = 0;
};

using Buffer = GlObject<&Gl::DeleteBuffers>;
using Framebuffer = GlObject<&Gl::DeleteFramebuffers>;
using Program = GlObject<&Gl::DeleteProgram>;
using Shader = GlObject<&Gl::DeleteShader>;
using Texture = GlObject<&Gl::DeleteTextures>;
using VertexArray = GlObject<&Gl::DeleteVertexArrays>;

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
[[nodiscard]] Buffer make_buffer(const Gl& gl);
[[nodiscard]] VertexArray make_vertex_array(const Gl& gl);
/// Either texture may be 0.
[[nodiscard]] Framebuffer make_framebuffer(const Gl& gl, GLuint colour, GLuint depth = 0);

}  // namespace sward::viewer
