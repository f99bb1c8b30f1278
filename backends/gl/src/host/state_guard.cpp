#include "host/state_guard.hpp"

#include <cassert>

namespace sward::gl {
namespace {

GLenum binding_of(GLenum target) {
    switch (target) {
        case GL_DRAW_INDIRECT_BUFFER: return GL_DRAW_INDIRECT_BUFFER_BINDING;
        case GL_DISPATCH_INDIRECT_BUFFER: return GL_DISPATCH_INDIRECT_BUFFER_BINDING;
        case GL_PARAMETER_BUFFER: return GL_PARAMETER_BUFFER_BINDING;
        case GL_QUERY_BUFFER: return GL_QUERY_BUFFER_BINDING;
        case GL_PIXEL_UNPACK_BUFFER: return GL_PIXEL_UNPACK_BUFFER_BINDING;
        case GL_TEXTURE_2D: return GL_TEXTURE_BINDING_2D;
        case GL_TEXTURE_2D_ARRAY: return GL_TEXTURE_BINDING_2D_ARRAY;
        case GL_TEXTURE_BUFFER: return GL_TEXTURE_BINDING_BUFFER;
        case GL_TEXTURE_2D_MULTISAMPLE: return GL_TEXTURE_BINDING_2D_MULTISAMPLE;
        default: assert(false && "no binding query is known for this target"); return 0;
    }
}

constexpr std::array<GLenum, 6> image_queries{GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                              GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};

constexpr std::array<GLenum, 6> blend_queries{GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                                              GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

}  // namespace

StateGuard::~StateGuard() {
    while (count_ > 0) restore(saved_[--count_]);
}

StateGuard::Saved* StateGuard::first_touch(Kind kind, GLenum target, GLuint index) {
    if (!restores_) return nullptr;
    for (std::size_t i = 0; i < count_; ++i) {
        if (saved_[i].kind == kind && saved_[i].target == target && saved_[i].index == index) return nullptr;
    }
    assert(count_ < saved_.size());
    saved_[count_] = Saved{kind, target, index, {}, 0, 0};
    return &saved_[count_++];
}

void StateGuard::use_program(GLuint program) {
    if (Saved* saved = first_touch(Kind::program)) saved->values[0] = context_.integer(GL_CURRENT_PROGRAM);
    gl_.UseProgram(program);
}

void StateGuard::bind_vertex_array(GLuint vertex_array) {
    if (Saved* saved = first_touch(Kind::vertex_array)) saved->values[0] = context_.integer(GL_VERTEX_ARRAY_BINDING);
    gl_.BindVertexArray(vertex_array);
}

void StateGuard::bind_indexed(GLenum target, GLuint index, GLuint buffer) {
    if (Saved* saved = first_touch(Kind::indexed_buffer, target, index)) {
        const bool uniform = target == GL_UNIFORM_BUFFER;
        gl_.GetIntegeri_v(uniform ? GL_UNIFORM_BUFFER_BINDING : GL_SHADER_STORAGE_BUFFER_BINDING, index,
                          saved->values.data());
        if (saved->values[0] != 0) {
            gl_.GetInteger64i_v(uniform ? GL_UNIFORM_BUFFER_START : GL_SHADER_STORAGE_BUFFER_START, index,
                                &saved->offset);
            gl_.GetInteger64i_v(uniform ? GL_UNIFORM_BUFFER_SIZE : GL_SHADER_STORAGE_BUFFER_SIZE, index, &saved->size);
        }
    }
    // Unlike BindBufferBase, this leaves the target's general binding alone.
    gl_.BindBuffersBase(target, index, 1, &buffer);
}

void StateGuard::bind_storage(GLuint slot, GLuint buffer) {
    bind_indexed(GL_SHADER_STORAGE_BUFFER, context_.bindings.first_storage_buffer + slot, buffer);
}

void StateGuard::bind_uniforms(GLuint buffer) {
    bind_indexed(GL_UNIFORM_BUFFER, context_.bindings.uniform_buffer, buffer);
}

void StateGuard::bind_texture(GLuint slot, GLenum target, GLuint texture, const Object& sampler) {
    assert(texture != 0 && "binding 0 would clear every target of the unit");
    const GLuint unit = context_.bindings.first_texture_unit + slot;
    if (Saved* saved = first_touch(Kind::texture, target, unit)) {
        saved->values[2] = context_.integer(GL_ACTIVE_TEXTURE);
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        saved->values[0] = context_.integer(binding_of(target));
        saved->values[1] = context_.integer(GL_SAMPLER_BINDING);
    }
    gl_.BindTextureUnit(unit, texture);
    gl_.BindSampler(unit, sampler.name());
}

void StateGuard::bind_image_for_writing(GLuint texture, GLenum format) {
    if (Saved* saved = first_touch(Kind::image)) {
        for (std::size_t i = 0; i < image_queries.size(); ++i)
            gl_.GetIntegeri_v(image_queries[i], 0, &saved->values[i]);
    }
    gl_.BindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, format);
}

void StateGuard::bind_buffer(GLenum target, GLuint buffer) {
    if (Saved* saved = first_touch(Kind::buffer, target)) saved->values[0] = context_.integer(binding_of(target));
    gl_.BindBuffer(target, buffer);
}

void StateGuard::enable(GLenum capability, bool on) {
    if (Saved* saved = first_touch(Kind::capability, capability)) {
        saved->values[0] = gl_.IsEnabled(capability);
        if ((saved->values[0] != 0) == on) {
            --count_;
            return;
        }
    }
    (on ? gl_.Enable : gl_.Disable)(capability);
}

void StateGuard::depth(GLenum function, bool write) {
    if (Saved* saved = first_touch(Kind::depth)) {
        saved->values = {context_.integer(GL_DEPTH_FUNC), context_.integer(GL_DEPTH_WRITEMASK)};
    }
    gl_.DepthFunc(function);
    gl_.DepthMask(write ? GL_TRUE : GL_FALSE);
}

void StateGuard::fill_polygons() {
    if (Saved* saved = first_touch(Kind::polygon_mode)) gl_.GetIntegerv(GL_POLYGON_MODE, saved->values.data());
    gl_.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void StateGuard::write_colour(const gpu::ColourMasks& masks) {
    for (GLuint index = 0; index < static_cast<GLuint>(context_.max_draw_buffers); ++index) {
        if (Saved* saved = first_touch(Kind::draw_buffer, 0, index)) {
            gl_.GetIntegeri_v(GL_COLOR_WRITEMASK, index, saved->values.data());
            saved->values[4] = gl_.IsEnabledi(GL_BLEND, index);
        }
    }
    gl_.ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    for (GLuint buffer = 0; buffer < static_cast<GLuint>(context_.max_draw_buffers); ++buffer) {
        const std::uint32_t channels = masks.of(buffer);
        const auto mask = [&](int channel) -> GLboolean {
            return (channels >> channel & 1U) != 0 ? GL_TRUE : GL_FALSE;
        };
        if (channels != 0) gl_.ColorMaski(buffer, mask(0), mask(1), mask(2), mask(3));
    }
    gl_.Disable(GL_BLEND);
}

void StateGuard::blend_premultiplied() {
    if (Saved* saved = first_touch(Kind::blend)) {
        for (std::size_t i = 0; i < blend_queries.size(); ++i)
            gl_.GetIntegeri_v(blend_queries[i], 0, &saved->values[i]);
    }
    gl_.BlendFunci(0, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl_.BlendEquationi(0, GL_FUNC_ADD);
    gl_.Enablei(GL_BLEND, 0);
}

void StateGuard::unpack_tightly() {
    bind_buffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (const GLenum name : std::array<GLenum, 5>{GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
                                                   GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SWAP_BYTES}) {
        if (Saved* saved = first_touch(Kind::pixel_store, name)) saved->values[0] = context_.integer(name);
        gl_.PixelStorei(name, name == GL_UNPACK_ALIGNMENT ? 4 : 0);
    }
}

void StateGuard::restore(const Saved& saved) const {
    const auto value = [&](std::size_t i) { return static_cast<GLuint>(saved.values[i]); };
    const auto flag = [&](std::size_t i) -> GLboolean { return saved.values[i] != 0 ? GL_TRUE : GL_FALSE; };
    const GLuint name = value(0);
    switch (saved.kind) {
        // One that the host had deleted lasted only while it was in use.
        case Kind::program: gl_.UseProgram(gl_.IsProgram(name) == GL_TRUE ? name : 0); break;
        case Kind::vertex_array: gl_.BindVertexArray(name); break;
        case Kind::indexed_buffer: {
            const GLintptr offset = saved.offset;
            const GLsizeiptr size = saved.size;
            if (size == 0) {
                gl_.BindBuffersBase(saved.target, saved.index, 1, &name);
            } else {
                gl_.BindBuffersRange(saved.target, saved.index, 1, &name, &offset, &size);
            }
            break;
        }
        case Kind::texture:
            gl_.ActiveTexture(GL_TEXTURE0 + saved.index);
            gl_.BindTexture(saved.target, name);
            gl_.BindSampler(saved.index, value(1));
            gl_.ActiveTexture(value(2));
            break;
        case Kind::image:
            gl_.BindImageTexture(0, name, saved.values[1], flag(2), saved.values[3], value(4), value(5));
            break;
        case Kind::buffer: gl_.BindBuffer(saved.target, name); break;
        case Kind::capability: (name != 0 ? gl_.Enable : gl_.Disable)(saved.target); break;
        case Kind::depth:
            gl_.DepthFunc(name);
            gl_.DepthMask(flag(1));
            break;
        case Kind::polygon_mode:
            // Only the compatibility profile has a mode for each face.
            if (context_.compatibility) {
                gl_.PolygonMode(GL_FRONT, name);
                gl_.PolygonMode(GL_BACK, value(1));
            } else {
                gl_.PolygonMode(GL_FRONT_AND_BACK, name);
            }
            break;
        case Kind::draw_buffer:
            gl_.ColorMaski(saved.index, flag(0), flag(1), flag(2), flag(3));
            if (saved.values[4] != 0) gl_.Enablei(GL_BLEND, saved.index);
            break;
        case Kind::blend:
            gl_.Disablei(GL_BLEND, 0);
            gl_.BlendFuncSeparatei(0, name, value(1), value(2), value(3));
            // An advanced equation can only be set for colour and alpha together.
            if (value(4) == value(5)) {
                gl_.BlendEquationi(0, value(4));
            } else {
                gl_.BlendEquationSeparatei(0, value(4), value(5));
            }
            break;
        case Kind::pixel_store: gl_.PixelStorei(saved.target, saved.values[0]); break;
    }
}

}  // namespace sward::gl
