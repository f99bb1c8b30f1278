#pragma once

#include <cstdint>
#include <optional>

#include "scheduler/scheduler.hpp"

namespace sward::detail {

/// One call of `System::settle`: it judges each tick's outcome, and works between ticks.
class Settling {
public:
    Settling(Scheduler& scheduler, double timeout_seconds);

    /// For the next tick. Nobody is watching the frame rate, but a refresh must not outlast the timeout.
    Pace pace() const;
    /// Call after each tick. Nothing until it is over.
    std::optional<SettleEnd> step();

private:
    void work(bool stalled);

    Scheduler& scheduler_;
    double timeout_ms_;
    Stopwatch watch_;
    double waited_ms_ = 0;  // which a host's clock may not count
    std::uint64_t version_ = 0;
    int complete_ticks_ = 0;
    int idle_ticks_ = 0;
};

}  // namespace sward::detail
