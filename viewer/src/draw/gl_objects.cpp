#include "draw/gl_objects.hpp"

#include <initializer_list>

namespace sward::viewer {

Texture make_texture(const Gl& gl, const TextureDesc& desc) {
    GLuint name = 0;
    gl.CreateTextures(desc.target, 1, &name);
    if (desc.target == GL_TEXTURE_2D_MULTISAMPLE) {
        gl.TextureStorage2DMultisample(name, desc.depth, desc.format, desc.width, desc.height, GL_TRUE);
        return {gl, Object::Kind::texture, name};
    }
    if (desc.target == GL_TEXTURE_2D) {
        gl.TextureStorage2D(name, desc.mip_levels, desc.format, desc.width, desc.height);
    } else {
        gl.TextureStorage3D(name, desc.mip_levels, desc.format, desc.width, desc.height, desc.depth);
    }
    gl.TextureParameteri(name, GL_TEXTURE_MIN_FILTER, desc.mip_levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        gl.TextureParameteri(name, axis, desc.wrap);
    }
    return {gl, Object::Kind::texture, name};
}

void finish_mipmaps(const Gl& gl, const Texture& texture, float anisotropy) {
    gl.GenerateTextureMipmap(texture.name());
    if (gl.VERSION_4_6 != 0) gl.TextureParameterf(texture.name(), GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
}

Buffer make_buffer(const Gl& gl) {
    GLuint name = 0;
    gl.CreateBuffers(1, &name);
    return {gl, Object::Kind::buffer, name};
}

Framebuffer make_framebuffer(const Gl& gl, GLuint colour, GLuint depth) {
    GLuint name = 0;
    gl.CreateFramebuffers(1, &name);
    gl.NamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, colour, 0);
    gl.NamedFramebufferTexture(name, GL_DEPTH_ATTACHMENT, depth, 0);
    if (colour == 0) gl.NamedFramebufferDrawBuffer(name, GL_NONE);
    return {gl, Object::Kind::framebuffer, name};
}

}  // namespace sward::viewer
