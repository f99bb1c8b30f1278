#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "commands/bench.hpp"
#include "world/log.hpp"

namespace sward::viewer {

/// Logs which part of a long scenario starts now.
inline void announce(const BenchOptions& options, const std::string& part) { log_info(options.scenario + ": " + part); }

/// Announces a part, and logs every few seconds how far it is. Unlike a bar, that shows in a log file too.
class PartProgress {
public:
    PartProgress(const BenchOptions& options, const std::string& part) : label_(options.scenario + ": " + part) {
        log_info(label_);
    }

    void reach(std::uint64_t done, std::uint64_t total) {
        const Clock::time_point now = Clock::now();
        if (now - logged_ < std::chrono::seconds(5)) return;
        logged_ = now;
        log_info(label_ + ", " + std::to_string(100 * done / total) + "%");
    }

private:
    using Clock = std::chrono::steady_clock;

    std::string label_;
    Clock::time_point logged_ = Clock::now();
};

}  // namespace sward::viewer
