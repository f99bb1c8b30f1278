#pragma once

#include <chrono>
#include <optional>

#include "passes/page_buffers.hpp"

namespace sward::gpu {

/// Times one update. The GPU's span starts with its first command: an idle GPU would otherwise count the store's
/// bookkeeping, which is the CPU's.
class UpdateTiming {
public:
    UpdateTiming(GpuTimer& timer, double& cpu_ms, PageBuffers& pages, Device& device, bool enabled)
        : timer_(timer), cpu_ms_(cpu_ms), pages_(pages), device_(device), enabled_(enabled) {
        pages_.before_commands = [this] { start_gpu(); };
    }
    UpdateTiming(const UpdateTiming&) = delete;
    UpdateTiming& operator=(const UpdateTiming&) = delete;
    ~UpdateTiming() {
        pages_.before_commands = [] {};
        if (!enabled_) return;
        // Otherwise the closing timestamp can wait in the driver while the host records the rest of its frame.
        span_.reset();
        device_.flush();
        cpu_ms_ = std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    }

    void start_gpu() {
        if (!span_) span_.emplace(timer_, device_, enabled_);
    }

private:
    using Clock = std::chrono::steady_clock;

    GpuTimer& timer_;
    double& cpu_ms_;
    PageBuffers& pages_;
    Device& device_;
    bool enabled_;
    Clock::time_point start_ = Clock::now();
    std::optional<GpuTimer::Scope> span_;
};

}  // namespace sward::gpu
