#include "scheduler/reporter.hpp"

namespace sward::detail {

void Reporter::note_fresh_start() noexcept {
    ++total_;
    started_afresh_ = true;
}

void Reporter::flush() noexcept {
    if (std::exchange(started_afresh_, false) && log_) {
        log_->write(LogLevel::error, "out of memory for the tables of cells: all the grass will be built again");
    }
    const std::uint64_t count = std::exchange(unwritten_, 0);
    if (count == 0) return;
    static constexpr std::string_view fallback = "will try again: something failed, and there is no memory to say what";
    const auto describe = [&] {
        if (first_.empty()) return std::string(fallback);
        return "will try again: " + first_ + (count > 1 ? " (and " + std::to_string(count - 1) + " more)" : "");
    };
    warn(describe, fallback);
}

}  // namespace sward::detail
