#include "host/queries.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <glm/common.hpp>

namespace sward::gl {
namespace {

/// Or 0 if `texture` is none.
GLenum bound_as(const Context& context, GLuint texture) {
    const Gl& gl = context.gl;
    if (gl.IsTexture(texture) == GL_FALSE) return 0;
    if (!context.compatibility) {
        GLint target = 0;
        gl.GetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
        return static_cast<GLenum>(target);
    }
    // Mesa refuses that query in the compatibility profile, so bind the texture and see where it lands.
    constexpr std::array<std::pair<GLenum, GLenum>, 11> targets{{
        {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
        {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
        {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
        {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
        {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
        {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
        {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
        {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
        {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
        {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
        {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
    }};
    std::array<GLint, targets.size()> before{};
    for (std::size_t i = 0; i < targets.size(); ++i) before[i] = context.integer(targets[i].second);
    gl.BindTextureUnit(static_cast<GLuint>(context.integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0), texture);
    for (std::size_t i = 0; i < targets.size(); ++i) {
        if (static_cast<GLuint>(context.integer(targets[i].second)) != texture) continue;
        gl.BindTexture(targets[i].first, static_cast<GLuint>(before[i]));
        return targets[i].first;
    }
    return 0;
}

class Attachment {
public:
    Attachment(const Gl& gl, GLenum point)
        : gl_(gl), point_(point), kind_(get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)) {}

    [[nodiscard]] bool exists() const { return kind_ != GL_NONE; }
    [[nodiscard]] bool is_texture() const { return kind_ == GL_TEXTURE; }
    [[nodiscard]] GLint get(GLenum name) const {
        GLint value = 0;
        gl_.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, point_, name, &value);
        return value;
    }
    /// Of one that is not the window's.
    [[nodiscard]] glm::ivec2 size() const {
        const auto name = static_cast<GLuint>(get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
        glm::ivec2 size(0);
        if (is_texture()) {
            const GLint level = get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
            gl_.GetTextureLevelParameteriv(name, level, GL_TEXTURE_WIDTH, &size.x);
            gl_.GetTextureLevelParameteriv(name, level, GL_TEXTURE_HEIGHT, &size.y);
        } else {
            gl_.GetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_WIDTH, &size.x);
            gl_.GetNamedRenderbufferParameteriv(name, GL_RENDERBUFFER_HEIGHT, &size.y);
        }
        return size;
    }

private:
    const Gl& gl_;
    GLenum point_;
    GLint kind_;
};

void query_area(const Context& context, gpu::RasterTarget& target) {
    const Gl& gl = context.gl;
    glm::vec4 viewport(0);
    gl.GetFloati_v(GL_VIEWPORT, 0, &viewport.x);
    if (context.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT) viewport.w = -viewport.w;
    target.set_viewport(viewport);
    if (gl.IsEnabled(GL_SCISSOR_TEST) == GL_TRUE) {
        glm::ivec4 box(0);
        gl.GetIntegerv(GL_SCISSOR_BOX, &box.x);
        target.cut_to({box.x, box.y}, {box.z, box.w});
    }
    target.zero_to_one = context.integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    gl.GetFloatv(GL_DEPTH_RANGE, &target.depth_range.x);
    if (gl.IsEnabled(GL_POLYGON_OFFSET_FILL) == GL_TRUE) {
        gl.GetFloatv(GL_POLYGON_OFFSET_FACTOR, &target.polygon_offset.x);
        gl.GetFloatv(GL_POLYGON_OFFSET_UNITS, &target.polygon_offset.y);
        if (gl.VERSION_4_6 != 0) gl.GetFloatv(GL_POLYGON_OFFSET_CLAMP, &target.polygon_offset.z);
    }
}

void query_depth(const Context& context, const Attachment& attachment, gpu::RasterTarget& target) {
    if (!attachment.exists()) return;
    if (attachment.get(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) != GL_FLOAT) {
        target.depth_bits = attachment.get(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    }
    if (!attachment.is_texture() || attachment.get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) != 0) return;
    const auto texture = static_cast<GLuint>(attachment.get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
    const std::optional<gpu::HostTexture> depth = query_texture(context, texture);
    if (!depth || (depth->kind != gpu::TextureKind::flat && depth->kind != gpu::TextureKind::layered)) return;
    if (depth->gives_stencil || depth->is_remapped) return;
    target.depth_texture = texture;
    target.depth =
        depth->kind == gpu::TextureKind::flat ? gpu::RasterTarget::Depth::texture : gpu::RasterTarget::Depth::layer;
    target.depth_layer = static_cast<std::uint32_t>(attachment.get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER));
}

}  // namespace

GLenum target_of(gpu::TextureKind kind) {
    if (kind == gpu::TextureKind::flat) return GL_TEXTURE_2D;
    return kind == gpu::TextureKind::layered ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
}

std::optional<gpu::HostTexture> query_texture(const Context& context, GLuint texture) {
    using enum gpu::TextureKind;
    const GLenum target = bound_as(context, texture);
    if (target == 0) return std::nullopt;
    gpu::HostTexture found;
    for (const gpu::TextureKind kind : {flat, layered, multisampled}) {
        if (target == target_of(kind)) found.kind = kind;
    }
    if (found.kind == other) return found;

    const Gl& gl = context.gl;
    const auto parameter = [&](GLenum name) {
        GLint value = 0;
        gl.GetTextureParameteriv(texture, name, &value);
        return value;
    };
    const GLint base_level = parameter(GL_TEXTURE_BASE_LEVEL);
    const auto of_level = [&](GLenum name) {
        GLint value = 0;
        gl.GetTextureLevelParameteriv(texture, base_level, name, &value);
        return value;
    };
    found.size = {of_level(GL_TEXTURE_WIDTH), of_level(GL_TEXTURE_HEIGHT)};
    found.layers = static_cast<std::uint32_t>(of_level(GL_TEXTURE_DEPTH));
    found.samples = static_cast<std::uint32_t>(std::max(of_level(GL_TEXTURE_SAMPLES), 1));
    found.depth_bits = of_level(GL_TEXTURE_DEPTH_SIZE);
    const GLint type = of_level(found.depth_bits != 0 ? GL_TEXTURE_DEPTH_TYPE : GL_TEXTURE_RED_TYPE);
    found.holds_floats = type == GL_FLOAT;
    found.holds_integers = type == GL_INT || type == GL_UNSIGNED_INT;
    found.gives_stencil =
        parameter(GL_DEPTH_STENCIL_TEXTURE_MODE) != GL_DEPTH_COMPONENT && of_level(GL_TEXTURE_STENCIL_SIZE) != 0;
    found.is_remapped = base_level != 0 || parameter(GL_TEXTURE_SWIZZLE_R) != GL_RED;
    // The host has these set as for drawing.
    found.upside_down = context.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;
    gl.GetFloatv(GL_DEPTH_RANGE, &found.depth_range.x);
    return found;
}

gpu::RasterTarget query_target(const Context& context) {
    const Gl& gl = context.gl;
    gpu::RasterTarget target;
    query_area(context, target);
    if (const GLint samples = context.integer(GL_SAMPLES); samples > 1 && gl.IsEnabled(GL_MULTISAMPLE) == GL_TRUE) {
        target.samples = static_cast<std::uint32_t>(samples);
        for (GLuint i = 0; i < target.samples && i < target.positions.size(); ++i) {
            gl.GetMultisamplefv(GL_SAMPLE_POSITION, i, &target.positions[i].x);
        }
    }
    const bool is_window = context.integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0;
    const auto keep_within = [&](const Attachment& attachment) {
        if (!is_window && attachment.exists()) target.end = glm::min(target.end, attachment.size());
    };
    const Attachment depth(gl, is_window ? GLenum{GL_DEPTH} : GLenum{GL_DEPTH_ATTACHMENT});
    query_depth(context, depth, target);
    keep_within(depth);
    if (const auto output = static_cast<GLenum>(context.integer(GL_DRAW_BUFFER0)); !is_window && output != GL_NONE) {
        const Attachment colour(gl, output);
        target.wide_colour = colour.exists() && colour.get(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) > 16;
        keep_within(colour);
    }
    return target;
}

}  // namespace sward::gl
