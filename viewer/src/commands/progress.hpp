#pragma once

#include <chrono>
#include <string>

namespace sward::viewer {

/// A bar on stderr that fills up to 100%. It shows only on a terminal, and only once the work has proved long.
class Progress {
public:
    explicit Progress(std::string label);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    /// `done` is from 0 to 1. Call it from one thread at a time.
    void update(double done);

private:
    using Clock = std::chrono::steady_clock;

    std::string label_;
    bool on_terminal_;
    bool shown_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_ = start_ + std::chrono::milliseconds(500);
};

}  // namespace sward::viewer
