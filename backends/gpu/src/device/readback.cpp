#include "device/readback.hpp"

#include <algorithm>

namespace sward::gpu {

Status Readback::start(Device& device, const Buffer& source, std::size_t words) {
    const std::size_t bytes = words * sizeof(std::uint32_t);
    if (mapped_.buffer.bytes() < bytes) {
        const std::size_t room = std::max<std::size_t>(bytes * 2, 4096);
        if (Status made = assign(mapped_, device.make_mapped_buffer(room, Mapping::for_reading)); !made) return made;
    }
    device.copy(source, 0, mapped_.buffer, 0, bytes);
    words_ = words;
    arrived_ = false;
    fence_ = device.insert_fence();
    if (!fence_) return Error{"the driver could not make a fence", ErrorKind::failed};
    return {};
}

bool Readback::poll(Device& device) {
    arrived_ = arrived_ || (fence_ && device.has_passed(fence_));
    return arrived_;
}

std::optional<std::span<const std::uint32_t>> Readback::take(Device& device) {
    if (!poll(device)) return std::nullopt;
    arrived_ = false;
    fence_ = {};
    return std::span(reinterpret_cast<const std::uint32_t*>(mapped_.memory), words_);
}

GpuTimer::Scope::Scope(GpuTimer& timer, Device& device, bool enabled) : device_(device) {
    if (timer.started_ - timer.read_ == timer.spans_.size()) timer.take_next(device);
    if (!enabled || !device.limits.timestamps || timer.started_ - timer.read_ == timer.spans_.size()) return;
    Span& span = timer.spans_[timer.started_++ % timer.spans_.size()];
    device.write_timestamp(span.begin);
    end_ = &span.end;
}

GpuTimer::Scope::~Scope() {
    if (end_ != nullptr) device_.write_timestamp(*end_);
}

bool GpuTimer::take_next(Device& device) {
    if (!in_flight()) return false;
    const Span& span = spans_[read_ % spans_.size()];
    // A span that had no memory for a timestamp repeats the last time.
    const std::optional<double> time =
        span.begin && span.end ? device.milliseconds_between(span.begin, span.end) : latest_ms_;
    if (!time) return false;
    latest_ms_ = *time;
    total_ms_ += latest_ms_;
    ++read_;
    return true;
}

void GpuTimer::poll(Device& device) {
    while (take_next(device)) {
    }
}

}  // namespace sward::gpu
