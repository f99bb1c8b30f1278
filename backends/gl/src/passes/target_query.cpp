#include "passes/target_query.hpp"

#include <array>
#include <cmath>

#include <glm/common.hpp>

namespace sward::gl {
namespace {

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

void query_area(const Device& device, BoundTarget& target) {
    const Gl& gl = device.gl;
    gl.GetFloati_v(GL_VIEWPORT, 0, &target.viewport.x);
    const glm::vec2 corner(target.viewport);
    target.start = glm::max(glm::ivec2(glm::ceil(corner - 0.5F)), 0);
    target.end = glm::ceil(corner + glm::vec2(target.viewport.z, target.viewport.w) - 0.5F);
    if (gl.IsEnabled(GL_SCISSOR_TEST) == GL_TRUE) {
        glm::ivec4 box(0);
        gl.GetIntegerv(GL_SCISSOR_BOX, &box.x);
        const glm::dvec2 box_end = glm::dvec2(box.x, box.y) + glm::dvec2(box.z, box.w);
        target.start = glm::max(target.start, glm::ivec2(box));
        target.end = glm::min(glm::dvec2(target.end), box_end);
    }
    if (device.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT) target.viewport.w = -target.viewport.w;
    target.zero_to_one = device.integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    gl.GetFloatv(GL_DEPTH_RANGE, &target.depth_range.x);
    if (gl.IsEnabled(GL_POLYGON_OFFSET_FILL) == GL_TRUE) {
        gl.GetFloatv(GL_POLYGON_OFFSET_FACTOR, &target.polygon_offset.x);
        gl.GetFloatv(GL_POLYGON_OFFSET_UNITS, &target.polygon_offset.y);
        if (gl.VERSION_4_6 != 0) gl.GetFloatv(GL_POLYGON_OFFSET_CLAMP, &target.polygon_offset.z);
    }
}

void query_depth(const Device& device, const Attachment& attachment, BoundTarget& target) {
    if (!attachment.exists()) return;
    if (attachment.get(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) != GL_FLOAT) {
        target.depth_bits = attachment.get(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    }
    if (!attachment.is_texture() || attachment.get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) != 0) return;
    const auto texture = static_cast<GLuint>(attachment.get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
    const GLenum kind = device.target_of(texture);
    if (kind != GL_TEXTURE_2D && kind != GL_TEXTURE_2D_ARRAY) return;
    if (!device.reads_as_depth(texture)) return;
    target.depth_texture = texture;
    target.depth = kind == GL_TEXTURE_2D ? BoundTarget::Depth::texture : BoundTarget::Depth::layer;
    target.depth_layer = static_cast<std::uint32_t>(attachment.get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER));
}

}  // namespace

BoundTarget query_target(const Device& device) {
    const Gl& gl = device.gl;
    BoundTarget target;
    query_area(device, target);
    if (const GLint samples = device.integer(GL_SAMPLES); samples > 1 && gl.IsEnabled(GL_MULTISAMPLE) == GL_TRUE) {
        target.samples = static_cast<std::uint32_t>(samples);
        for (GLuint i = 0; i < target.samples && i < target.positions.size(); ++i) {
            gl.GetMultisamplefv(GL_SAMPLE_POSITION, i, &target.positions[i].x);
        }
    }
    const bool is_window = device.integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0;
    const auto keep_within = [&](const Attachment& attachment) {
        if (!is_window && attachment.exists()) target.end = glm::min(target.end, attachment.size());
    };
    const Attachment depth(gl, is_window ? GLenum{GL_DEPTH} : GLenum{GL_DEPTH_ATTACHMENT});
    query_depth(device, depth, target);
    keep_within(depth);
    if (const auto output = static_cast<GLenum>(device.integer(GL_DRAW_BUFFER0)); !is_window && output != GL_NONE) {
        const Attachment colour(gl, output);
        target.wide_colour = colour.exists() && colour.get(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) > 16;
        keep_within(colour);
    }
    return target;
}

}  // namespace sward::gl
