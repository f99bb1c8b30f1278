// The rows of `sward bench scale`. Each does one kind of work at a size and at ten times that.
#pragma once

#include <ctime>
#include <memory>

#include <sward/heightfield.hpp>
#include <sward/system.hpp>

#include "bench/must.hpp"
#include "bench/report.hpp"

namespace sward::viewer::scale {

/// The CPU time that `work` takes on this thread, which other programs disturb far less than they do the clock.
template <class Work>
double cpu_ms_of(Work&& work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) * 1e-6;
    };
    const double start = now();
    work();
    return now() - start;
}

/// A system with one variety, whose workers run only when they are told to, on this thread.
struct Field {
    struct Options {
        double density = 64;
        double cull = 80;  // 0 for no limit
        PatchContent content = PatchContent::tiles;
        bool has_executor = true;
        std::uint32_t cells_per_task = 0;
    };

    Field(const Settings& settings, const Options& options);

    /// Rolling chunks of 64 m with a post every metre.
    void add_chunks(const Rect& rect);
    void look_from(Vec2d point, std::uint64_t view = 0) {
        must(system.set_view({ViewId{view}, {point.x, 3, point.z}}));
    }
    /// Returns the tick's CPU time.
    double tick();
    void settle();

    std::shared_ptr<SteppedExecutor> executor = std::make_shared<SteppedExecutor>();
    System system;
    std::uint64_t chunks = 0;
};

/// The two sizes, their figures and the ratio.
Report compared(const char* size, double usual, double large, const char* figure, double at_usual, double at_large);

Report setting_exclusions(const Settings& settings);
Report showing_exclusions(const Settings& settings);
Report adding_a_chunk(const Settings& settings);
Report asking_for_cover(const Settings& settings);
Report editing_two_corners(const Settings& settings);
Report comparing_whole_chunks(const Settings& settings);
Report asking_along_a_line(const Settings& settings);

Report walking_views(const Settings& settings);
Report flying_over_budget(const Settings& settings);
Report flying_with_a_backlog(const Settings& settings);
Report finding_cells(const Settings& settings);
Report bookkeeping(const Settings& settings);

}  // namespace sward::viewer::scale
