#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <string>

#include "support/rectangles.hpp"
#include "sward/detail/errors.hpp"
#include "sward/hooks.hpp"

namespace sward::detail {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// Neighbours' edges may differ by rounding: within this many metres they touch, and don't overlap.
inline constexpr double edge_tolerance = 0.001;

using Tick = std::int64_t;
/// How many ticks had run when the host made a change. The changes of one batch are due together.
using Batch = std::int64_t;

inline constexpr Tick longest_back_off = 64;

/// The tick for the next attempt: 1, 2, 4 and at most `longest_back_off` ticks on.
constexpr Tick after_back_off(Tick now, int failures_in_a_row) {
    return now + std::min(Tick{1} << std::min(failures_in_a_row - 1, 30), longest_back_off);
}

/// Reads the host's clock, or the steady one.
class Stopwatch {
public:
    explicit Stopwatch(Clock* clock) : clock_(clock), start_(now()) {}
    double ms() const { return std::chrono::duration<double, std::milli>(now() - start_).count(); }

private:
    std::chrono::nanoseconds now() const {
        return clock_ ? clock_->now() : std::chrono::steady_clock::now().time_since_epoch();
    }

    Clock* clock_;
    std::chrono::nanoseconds start_;
};

class ProfilerZone {
public:
    ProfilerZone(Profiler* profiler, const char* name) : profiler_(profiler) {
        if (profiler_) profiler_->begin_zone(name);
    }
    ProfilerZone(const ProfilerZone&) = delete;
    ProfilerZone& operator=(const ProfilerZone&) = delete;
    ~ProfilerZone() {
        if (profiler_) profiler_->end_zone();
    }

private:
    Profiler* profiler_;
};

/// Counts what is held of another resource. Thread-safe if that one is.
class CountedMemory final : public std::pmr::memory_resource {
public:
    explicit CountedMemory(std::pmr::memory_resource* upstream) : upstream_(upstream) {}
    std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        void* const block = upstream_->allocate(bytes, alignment);
        bytes_.fetch_add(bytes, std::memory_order_relaxed);
        return block;
    }
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        bytes_.fetch_sub(bytes, std::memory_order_relaxed);
        upstream_->deallocate(block, bytes, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::pmr::memory_resource* upstream_;
    std::atomic<std::size_t> bytes_{0};
};

/// Makes the next `extra` appends unable to fail, and still grows geometrically.
template <class Vector>
void reserve_extra(Vector& vector, std::size_t extra) {
    const std::size_t needed = vector.size() + extra;
    if (needed > vector.capacity()) vector.reserve(std::max(needed, vector.capacity() * 3 / 2));
}

template <class Id>
std::string id_text(Id id) {
    return std::to_string(static_cast<std::uint64_t>(id));
}

}  // namespace sward::detail
