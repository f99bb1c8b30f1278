// The host's context as the backend sees it: a private function table, limits, and a tally of what it has made there.
#pragma once

#include <cstdint>
#include <memory>

#include "gl_object.hpp"
#include "support/layout.hpp"
#include "sward/gl/backend.hpp"
#include "sward/result.hpp"

namespace sward::gl {

namespace layout = gpu::layout;

class Staging;

struct Device {
    Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    Gl gl{};
    Bindings bindings;
    std::size_t max_storage_bytes = 0;  ///< Of one storage block.
    GLint max_draw_buffers = 0;
    GLint max_clip_distances = 0;
    GLint max_texture_size = 0;
    bool compatibility = false;
    bool wide_atomics = false;    ///< Of 64 bits, on storage buffers.
    bool reports_resets = false;  ///< Asking any other context about resets earns a debug message from Mesa.
    bool restore_state = true;
    bool debug_groups = false;
    std::unique_ptr<Staging> staging;  ///< Last, since its objects need the rest.

    /// Names what the current context lacks.
    static Result<std::shared_ptr<Device>> open(const BackendOptions& options);

    /// Fails if no context is current or it has been lost.
    Status check_context();

    /// Of one of the host's textures, or 0 if `texture` is none.
    [[nodiscard]] GLenum target_of(GLuint texture) const;

    /// Whether a shader that reads the texture gets the depths of its level 0.
    [[nodiscard]] bool reads_as_depth(GLuint texture) const;

    [[nodiscard]] GLint integer(GLenum name) const {
        GLint value = 0;
        gl.GetIntegerv(name, &value);
        return value;
    }
};

/// Names a scope for frame debuggers.
class DebugGroup {
public:
    DebugGroup(const Device& device, const char* name) : gl_(device.debug_groups ? &device.gl : nullptr) {
        if (gl_ != nullptr) gl_->PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, name);
    }
    DebugGroup(const DebugGroup&) = delete;
    DebugGroup& operator=(const DebugGroup&) = delete;
    ~DebugGroup() {
        if (gl_ != nullptr) gl_->PopDebugGroup();
    }

private:
    const Gl* gl_;
};

}  // namespace sward::gl
