#include "device/host_texture.hpp"

namespace sward::gl {
namespace {

/// Of the level that a sampler without mipmaps reads.
class BaseLevel {
public:
    BaseLevel(const Gl& gl, GLuint texture) : gl_(gl), texture_(texture) {
        gl.GetTextureParameteriv(texture, GL_TEXTURE_BASE_LEVEL, &level_);
    }

    [[nodiscard]] GLint get(GLenum name) const {
        GLint value = 0;
        gl_.GetTextureLevelParameteriv(texture_, level_, name, &value);
        return value;
    }

private:
    const Gl& gl_;
    GLuint texture_;
    GLint level_ = 0;
};

}  // namespace

Result<gpu::ShadowTexture> describe_shadow_texture(const Device& device, GLuint texture) {
    const GLenum kind = device.target_of(texture);
    if (kind == 0) return Error{"shadows.texture is not a texture"};
    if (kind != GL_TEXTURE_2D && kind != GL_TEXTURE_2D_ARRAY) {
        return Error{"shadows.texture is neither a GL_TEXTURE_2D nor a GL_TEXTURE_2D_ARRAY"};
    }
    const BaseLevel level(device.gl, texture);
    const glm::ivec2 size(level.get(GL_TEXTURE_WIDTH), level.get(GL_TEXTURE_HEIGHT));
    if (size.y == 0) return Error{"shadows.texture has no image"};
    if (level.get(GL_TEXTURE_DEPTH_SIZE) == 0) return Error{"shadows.texture holds no depth"};
    GLint mode = 0;
    device.gl.GetTextureParameteriv(texture, GL_DEPTH_STENCIL_TEXTURE_MODE, &mode);
    if (mode != GL_DEPTH_COMPONENT && level.get(GL_TEXTURE_STENCIL_SIZE) != 0) {
        return Error{"shadows.texture has a stencil mode that hides its depth"};
    }
    return gpu::ShadowTexture{size, kind == GL_TEXTURE_2D_ARRAY,
                              static_cast<std::uint32_t>(level.get(GL_TEXTURE_DEPTH))};
}

Status check_ground_texture(const Device& device, GLuint texture) {
    if (texture == 0) return {};
    const GLenum kind = device.target_of(texture);
    if (kind == 0) return Error{"frame.ground.texture is not a texture"};
    if (kind != GL_TEXTURE_2D) return Error{"frame.ground.texture is not a GL_TEXTURE_2D"};
    const BaseLevel level(device.gl, texture);
    if (level.get(GL_TEXTURE_HEIGHT) == 0) return Error{"frame.ground.texture has no image"};
    if (const GLint type = level.get(GL_TEXTURE_RED_TYPE); type == GL_INT || type == GL_UNSIGNED_INT) {
        return Error{"frame.ground.texture holds integers, not colours"};
    }
    return {};
}

}  // namespace sward::gl
