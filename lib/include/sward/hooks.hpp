#pragma once

#include <chrono>
#include <string_view>

#include "sward/api.hpp"

// The host's clock, log and profiler. Each is optional, and none may call the system.
namespace sward {

/// Times the tick's budgets. Called only inside `tick` and `settle`.
class SWARD_API Clock {
public:
    virtual ~Clock() = default;
    /// Since any fixed moment. It never goes back.
    virtual std::chrono::nanoseconds now() noexcept = 0;
};

enum class LogLevel { debug, info, warning, error };

/// Called only inside `tick` and `settle`, also for what went wrong on a worker.
class SWARD_API LogSink {
public:
    virtual ~LogSink() = default;
    /// `message` lasts until this returns.
    virtual void write(LogLevel level, std::string_view message) noexcept = 0;
};

/// Called from the tick's thread and from workers, until the last task that was running has returned.
/// Zones nest on each thread.
class SWARD_API Profiler {
public:
    virtual ~Profiler() = default;
    /// `name` is a string literal, such as "sward.tick".
    virtual void begin_zone(const char* name) noexcept = 0;
    virtual void end_zone() noexcept = 0;
};

}  // namespace sward
