#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "scheduler/state.hpp"
#include "scheduler/tick.hpp"

namespace sward::detail {

/// One call of `System::settle`: it judges each tick's outcome, and works between ticks.
class Settling {
public:
    Settling(State& state, double timeout_seconds);
    Settling(const Settling&) = delete;
    Settling& operator=(const Settling&) = delete;
    ~Settling();

    /// For the next tick. Nobody is watching the frame rate, but a refresh must not outlast the timeout.
    Pace pace() const;
    /// Call after each tick. Nothing until it is over.
    std::optional<SettleEnd> step();

private:
    bool is_complete() const;
    SettleEnd outcome() const;
    void work();

    State& state_;
    double timeout_ms_;
    std::chrono::nanoseconds start_;
    double waited_ms_ = 0;  // which a host's clock may not count
    std::uint64_t progress_ = 0;
    int complete_ticks_ = 0;
    int idle_ticks_ = 0;
};

}  // namespace sward::detail
