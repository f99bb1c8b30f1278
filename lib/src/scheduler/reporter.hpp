#pragma once

#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "sward/hooks.hpp"
#include "sward/result.hpp"

namespace sward::detail {

/// Counts failures and writes the host's log. Nothing here throws: a message that there is no memory for gives way to
/// a fixed one, and never harms the work that it is about.
class Reporter {
public:
    explicit Reporter(std::shared_ptr<LogSink> log) : log_(std::move(log)) {}

    /// Something that will be tried again. The failures of one tick share a message, so `describe` is called only for
    /// the first.
    template <class Describe>
    void fail(Describe&& describe, const Error& error) noexcept {
        ++total_;
        if (unwritten_++ > 0 || !log_) return;
        try {
            first_ = std::string(describe()) + ": " + error.message;
        } catch (const std::bad_alloc&) {
            first_.clear();
        }
    }

    /// Only inside a tick, as is all writing.
    template <class Describe>
    void warn(Describe&& describe, std::string_view fallback) noexcept {
        if (!log_) return;
        try {
            log_->write(LogLevel::warning, describe());
        } catch (const std::bad_alloc&) {
            log_->write(LogLevel::warning, fallback);
        }
    }

    /// All the grass had to go.
    void note_fresh_start() noexcept;
    /// Writes what has gathered since the last call.
    void flush() noexcept;
    std::uint64_t failures() const { return total_; }

private:
    std::shared_ptr<LogSink> log_;
    std::uint64_t total_ = 0;
    std::uint64_t unwritten_ = 0;
    std::string first_;
    bool started_afresh_ = false;
};

}  // namespace sward::detail
