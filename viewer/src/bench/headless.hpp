// What the scenarios that draw in OpenGL have in place of a window.
#pragma once

#include <array>
#include <cstdint>

#include "bench/must.hpp"
#include "commands/bench.hpp"
#include "draw/frame.hpp"
#include "draw/gl_objects.hpp"
#include "headless_context.hpp"
#include "stage/settings.hpp"

namespace sward::viewer {

/// Of the current context.
inline Gl load_headless_gl() {
    Gl gl{};
    if (gladLoadGLContext(&gl, gl::HeadlessContext::get_proc_address) == 0)
        throw Refused{{"OpenGL's functions could not be loaded", ErrorKind::unsupported}};
    return gl;
}

inline FrameSize bench_size(const gl::HeadlessContext& context) {
    return context.is_software() ? FrameSize{320, 180} : FrameSize{1920, 1080};
}

/// The viewer's defaults for that context, with GPU timers on, and then those that the command line sets.
inline Result<ViewerSettings> bench_settings(const gl::HeadlessContext& context, const BenchOptions& options) {
    ViewerSettings defaults = context.is_software() ? software_settings() : ViewerSettings{};
    defaults.render.timers = true;
    return with_assignments(defaults, options.settings);
}

/// Keeps the CPU at most two frames ahead of the GPU, as a swap chain does.
class FramesInFlight {
public:
    /// Waits for the frame before last.
    void begin(const Gl& gl) {
        GLsync fence = fences_[ended_ % fences_.size()];
        if (fence == nullptr) return;
        gl.ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED);
        gl.DeleteSync(fence);
    }

    void end(const Gl& gl) {
        fences_[ended_++ % fences_.size()] = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        gl.Flush();
    }

    std::uint64_t ended() const { return ended_; }

private:
    std::array<GLsync, 2> fences_{};  ///< The last ones go with the context.
    std::uint64_t ended_ = 0;
};

}  // namespace sward::viewer
