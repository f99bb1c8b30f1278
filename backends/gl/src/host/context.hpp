// The host's context as the backend sees it: a private function table, its limits and the host's choices.
#pragma once

#include <cstdint>

#include "gl_object.hpp"
#include "sward/gl/backend.hpp"
#include "sward/result.hpp"

namespace sward::gl {

struct Context {
    Gl gl{};
    Bindings bindings;
    GLint max_draw_buffers = 0;
    GLint max_clip_distances = 0;
    bool compatibility = false;
    bool reports_resets = false;  ///< Asking any other context about resets earns a debug message from Mesa.
    bool restore_state = true;

    /// Names what the current context lacks.
    Status open(const BackendOptions& options);

    /// Fails if no context is current or it has been lost.
    Status check();

    [[nodiscard]] bool has_extension(std::string_view name) const;

    [[nodiscard]] GLint integer(GLenum name) const {
        GLint value = 0;
        gl.GetIntegerv(name, &value);
        return value;
    }
};

}  // namespace sward::gl
