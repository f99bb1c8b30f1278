#pragma once

#include <chrono>
#include <cstdint>

#include "bench/gpu_scene.hpp"
#include "bench/host.hpp"
#include "bench/timing.hpp"

namespace sward::viewer {

/// Runs the viewer's frames at 60 a second, and keeps what the grass cost in each.
class PacedFrames {
public:
    /// The scene must outlive it.
    explicit PacedFrames(GpuScene& scene)
        : scene_(scene), timed_updates_(scene.stage().grass().stats().timed_updates) {}

    /// Waits for the frame's turn, and then moves the view, ticks and draws.
    Status run(const Camera& camera);

    double seconds() const { return std::chrono::duration<double>(ended_ - started_).count(); }
    Report report() const;

private:
    using Clock = std::chrono::steady_clock;

    GpuScene& scene_;
    Pacer pacer_{60};
    Clock::time_point started_ = Clock::now();
    Clock::time_point ended_ = started_;
    std::uint64_t frames_ = 0;
    std::uint64_t timed_updates_;
    Series ticks_;
    Series cpu_updates_;
    Series ticks_and_updates_;
    Series cpu_draws_;
    Series gpu_updates_;
    Series gpu_culls_;
    Series gpu_totals_;
};

}  // namespace sward::viewer
