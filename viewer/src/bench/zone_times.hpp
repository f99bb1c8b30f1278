#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <string_view>
#include <thread>

#include <sward/hooks.hpp>

namespace sward::viewer {

/// Sums the time in each of the system's zones on the thread that made it, and the time that any thread spends
/// building.
class ZoneTimes final : public Profiler {
public:
    using Milliseconds = std::map<std::string_view, double>;

    void begin_zone(const char* name) noexcept override {
        OpenZones& open = open_zones();
        open.zones[open.depth++] = {name, std::chrono::steady_clock::now()};
    }
    void end_zone() noexcept override {
        OpenZones& open = open_zones();
        const Zone& zone = open.zones[--open.depth];
        const double ms =
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - zone.start).count();
        if (zone.name == "sward.scatter" || zone.name == "sward.prepare") build_ms_ += ms;
        if (std::this_thread::get_id() == thread_) sums_[zone.name] += ms;
    }

    /// In scatter and `prepare`, since it was made.
    double build_ms() const { return build_ms_; }

    /// Since the last call.
    Milliseconds take() {
        Milliseconds taken = sums_;
        for (auto& [name, sum] : sums_) sum = 0;
        return taken;
    }

private:
    struct Zone {
        std::string_view name;
        std::chrono::steady_clock::time_point start;
    };

    struct OpenZones {
        std::array<Zone, 16> zones;
        std::size_t depth = 0;
    };

    static OpenZones& open_zones() {
        thread_local OpenZones open;
        return open;
    }

    std::thread::id thread_ = std::this_thread::get_id();
    std::atomic<double> build_ms_ = 0;
    Milliseconds sums_;
};

}  // namespace sward::viewer
