#include "device/readback.hpp"

#include <algorithm>

namespace sward::gl {

Status Readback::start(Device& device, const Buffer& source, std::size_t words) {
    const std::size_t bytes = words * sizeof(std::uint32_t);
    if (buffer_.bytes() < bytes) {
        Result<MappedBuffer> made = make_mapped_buffer(device, std::max<std::size_t>(bytes * 2, 4096), GL_MAP_READ_BIT);
        if (!made) return made.error();
        buffer_ = std::move(made->buffer);
        mapped_ = static_cast<const std::uint32_t*>(made->memory);
    }
    device.gl.CopyNamedBufferSubData(source.name(), buffer_.name(), 0, 0, static_cast<GLsizeiptr>(bytes));
    words_ = words;
    arrived_ = false;
    fence_ = Fence(device);
    if (!fence_) return Error{"the driver could not make a fence", ErrorKind::failed};
    return {};
}

bool Readback::poll() {
    arrived_ = arrived_ || fence_.passed();
    return arrived_;
}

std::optional<std::span<const std::uint32_t>> Readback::take() {
    if (!poll()) return std::nullopt;
    arrived_ = false;
    fence_ = Fence();
    return std::span(mapped_, words_);
}

GpuTimer::Scope::Scope(GpuTimer& timer, Device& device, StateGuard& state, bool enabled) : gl_(device.gl) {
    if (timer.started_ - timer.read_ == timer.spans_.size()) timer.take_next(device, state);
    if (!enabled || timer.started_ - timer.read_ == timer.spans_.size()) return;
    Span& span = timer.spans_[timer.started_++ % timer.spans_.size()];
    for (Object* query : {&span.begin, &span.end}) {
        if (*query) continue;
        GLuint name = 0;
        gl_.CreateQueries(GL_TIMESTAMP, 1, &name);
        *query = Object(device.gl, Object::Kind::query, name);
    }
    gl_.QueryCounter(span.begin.name(), GL_TIMESTAMP);
    end_ = span.end.name();
}

GpuTimer::Scope::~Scope() {
    if (end_ != 0) gl_.QueryCounter(end_, GL_TIMESTAMP);
}

bool GpuTimer::take_next(const Device& device, StateGuard& state) {
    if (!in_flight()) return false;
    // With a query buffer bound, the pointers below would be taken for offsets into it.
    state.bind_buffer(GL_QUERY_BUFFER, 0);
    const Span& span = spans_[read_ % spans_.size()];
    GLint ready = GL_FALSE;
    device.gl.GetQueryObjectiv(span.end.name(), GL_QUERY_RESULT_AVAILABLE, &ready);
    if (ready == GL_FALSE) return false;
    GLuint64 begin = 0;
    GLuint64 end = 0;
    device.gl.GetQueryObjectui64v(span.begin.name(), GL_QUERY_RESULT, &begin);
    device.gl.GetQueryObjectui64v(span.end.name(), GL_QUERY_RESULT, &end);
    latest_ms_ = static_cast<double>(end - begin) * 1e-6;
    total_ms_ += latest_ms_;
    ++read_;
    return true;
}

void GpuTimer::poll(const Device& device, StateGuard& state) {
    while (take_next(device, state)) {
    }
}

}  // namespace sward::gl
