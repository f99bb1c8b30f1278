// The only way in which the backend changes context state.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/resources.hpp"
#include "host/context.hpp"

namespace sward::gl {

/// Reads each piece of state the first time it is set, and puts it back on destruction. So a call pays only for the
/// state it touches, and nothing can be set without being restored.
class StateGuard {
public:
    /// `always` restores even for a host that has waived it.
    explicit StateGuard(const Context& context, bool always = false)
        : context_(context), gl_(context.gl), restores_(always || context.restore_state) {}
    StateGuard(const StateGuard&) = delete;
    StateGuard& operator=(const StateGuard&) = delete;
    ~StateGuard();

    void use_program(GLuint program);
    void bind_vertex_array(GLuint vertex_array);

    /// Slots count from the host's Bindings.
    void bind_storage(GLuint slot, GLuint buffer);
    void bind_uniforms(GLuint buffer);
    void bind_texture(GLuint slot, GLenum target, GLuint texture, const Object& sampler);

    /// To image unit 0.
    void bind_image_for_writing(GLuint texture, GLenum format);

    /// For the indirect, parameter, query and pixel unpack targets.
    void bind_buffer(GLenum target, GLuint buffer);

    void enable(GLenum capability, bool on);
    void depth(GLenum function, bool write);
    void fill_polygons();
    /// Turns blending off in every draw buffer, and sets their masks.
    void write_colour(const gpu::ColourMasks& masks);
    /// For draw buffer 0, after write_colour.
    void blend_premultiplied();
    void unpack_tightly();

private:
    enum class Kind : std::uint8_t {
        program,
        vertex_array,
        indexed_buffer,
        texture,
        image,
        buffer,
        capability,
        depth,
        polygon_mode,
        draw_buffer,
        blend,
        pixel_store
    };

    struct Saved {
        Kind kind;
        GLenum target;
        GLuint index;
        std::array<GLint, 6> values;
        GLint64 offset;
        GLint64 size;
    };

    /// The entry to fill in, or null if there is no need.
    Saved* first_touch(Kind kind, GLenum target = 0, GLuint index = 0);
    void bind_indexed(GLenum target, GLuint index, GLuint buffer);
    void restore(const Saved& saved) const;

    const Context& context_;
    const Gl& gl_;
    bool restores_;
    std::array<Saved, 96> saved_;
    std::size_t count_ = 0;
};

}  // namespace sward::gl
