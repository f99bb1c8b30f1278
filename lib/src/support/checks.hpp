#pragma once

#include <charconv>
#include <string>
#include <string_view>

#include "sward/geometry.hpp"
#include "sward/result.hpp"

namespace sward::detail {

/// The shortest text that reads back as the number, in any locale.
inline std::string text_of(double value) {
    char buffer[32];
    const bool whole = value > -1e15 && value < 1e15 && value == static_cast<double>(static_cast<long long>(value));
    return {buffer, whole ? std::to_chars(buffer, std::end(buffer), static_cast<long long>(value)).ptr
                          : std::to_chars(buffer, std::end(buffer), value).ptr};
}

/// Runs a list of checks on one subject and keeps the first failure.
class Checks {
public:
    explicit Checks(std::string subject) : subject_(std::move(subject)) {}

    void fail(std::string_view cause) {
        if (status_) status_ = Error{subject_ + ": " + std::string(cause)};
    }
    void require(bool holds, std::string_view cause) {
        if (!holds) fail(cause);
    }
    /// NaN fails too.
    void within(std::string_view field, double value, Range range) {
        if (value >= range.min && value <= range.max) return;
        fail(std::string(field) + " must be between " + text_of(range.min) + " and " + text_of(range.max) + ", not " +
             text_of(value));
    }
    void within(std::string_view field, Vec2d value, Range range) {
        within(field, value.x, range);
        within(field, value.z, range);
    }
    void ordered(std::string_view field, Range value, Range range) {
        within(field, value.min, range);
        within(field, value.max, range);
        if (value.min > value.max) {
            fail(std::string(field) + " must go from low to high, not from " + text_of(value.min) + " to " +
                 text_of(value.max));
        }
    }

    const Status& status() const { return status_; }

private:
    std::string subject_;
    Status status_;
};

inline constexpr Range coordinate_range{-limits::max_coordinate, limits::max_coordinate};

}  // namespace sward::detail
