#include <new>

#include "driver/device.hpp"

namespace sward::gl {
namespace {

struct Sync final : gpu::Resource {
    explicit Sync(const Gl& table) : gl(table), sync(gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) { ++gl.objects; }
    ~Sync() override {
        --gl.objects;
        if (sync != nullptr && !gl.abandoned) gl.DeleteSync(sync);
    }

    const Gl& gl;
    GLsync sync;
};

}  // namespace

gpu::Fence Device::insert_fence() {
    auto fence = std::make_unique<Sync>(gl_);
    return fence->sync != nullptr ? gpu::Fence(std::move(fence)) : gpu::Fence();
}

bool Device::has_passed(const gpu::Fence& fence) {
    const GLenum state = gl_.ClientWaitSync(fence.as<Sync>().sync, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    return state == GL_ALREADY_SIGNALED || state == GL_CONDITION_SATISFIED;
}

void Device::write_timestamp(gpu::Timestamp& timestamp) noexcept {
    if (!timestamp) {
        GLuint name = 0;
        gl_.CreateQueries(GL_TIMESTAMP, 1, &name);
        Object query(gl_, Object::Kind::query, name);
        timestamp = gpu::Timestamp(std::unique_ptr<Named>(new (std::nothrow) Named(std::move(query))));
    }
    if (timestamp) gl_.QueryCounter(gl_name(timestamp), GL_TIMESTAMP);
}

std::optional<double> Device::milliseconds_between(const gpu::Timestamp& begin, const gpu::Timestamp& end) {
    // With a query buffer bound, the pointers below would be taken for offsets into it.
    state().bind_buffer(GL_QUERY_BUFFER, 0);
    GLint ready = GL_FALSE;
    gl_.GetQueryObjectiv(gl_name(end), GL_QUERY_RESULT_AVAILABLE, &ready);
    if (ready == GL_FALSE) return std::nullopt;
    GLuint64 first = 0;
    GLuint64 last = 0;
    gl_.GetQueryObjectui64v(gl_name(begin), GL_QUERY_RESULT, &first);
    gl_.GetQueryObjectui64v(gl_name(end), GL_QUERY_RESULT, &last);
    return static_cast<double>(last - first) * 1e-6;
}

}  // namespace sward::gl
