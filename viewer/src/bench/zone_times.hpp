#pragma once

#include <array>
#include <chrono>
#include <map>
#include <string_view>
#include <thread>

#include <sward/hooks.hpp>

namespace sward::viewer {

/// Sums the time in each of the system's zones, on the thread that made it.
class ZoneTimes final : public Profiler {
public:
    using Milliseconds = std::map<std::string_view, double>;

    void begin_zone(const char* name) noexcept override {
        if (std::this_thread::get_id() == thread_) open_[depth_++] = {name, std::chrono::steady_clock::now()};
    }
    void end_zone() noexcept override {
        if (std::this_thread::get_id() != thread_) return;
        const Zone& zone = open_[--depth_];
        sums_[zone.name] +=
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - zone.start).count();
    }

    /// Since the last call.
    Milliseconds take() {
        Milliseconds taken = sums_;
        for (auto& [name, sum] : sums_) sum = 0;
        return taken;
    }

private:
    struct Zone {
        const char* name = "";
        std::chrono::steady_clock::time_point start;
    };

    std::thread::id thread_ = std::this_thread::get_id();
    std::array<Zone, 16> open_;
    std::size_t depth_ = 0;
    Milliseconds sums_;
};

}  // namespace sward::viewer
