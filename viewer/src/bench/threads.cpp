#include <algorithm>
#include <thread>

#include <sward/asio/thread_pool.hpp>

#include "bench/host.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "bench/yardstick.hpp"

namespace sward::viewer {
namespace {

/// From the first tick until the last cell is shown.
Result<double> streaming_ms(const Yardstick& yardstick, Settings settings,
                            const std::shared_ptr<asio::ThreadPool>& pool) {
    settings.max_tasks = static_cast<int>(pool->threads());
    Result<System> system = yardstick_system(
        yardstick,
        {.settings = settings, .renderer = std::make_shared<NullRenderer>(PatchContent::instances), .executor = pool});
    if (!system) return system.error();
    const Stats& stats = system->stats();
    Status status;
    const double ms = milliseconds_of([&] {
        // Fast enough that waiting for the last tick adds little.
        Pacer pacer(2000);
        while ((status = system->tick()) && (stats.finding_cells || stats.cells_in_flight > 0)) pacer.wait();
    });
    if (!status) return status.error();
    if (stats.cells_built != stats.cells_wanted) return Error{"a cell failed or is over the budget", ErrorKind::failed};
    return ms;
}

}  // namespace

Result<Report> bench_threads(const BenchOptions& options) {
    const Result<Settings> settings = grass_settings(options);
    if (!settings) return settings.error();
    const Result<Yardstick> yardstick = Yardstick::create();
    if (!yardstick) return yardstick.error();

    struct Width {
        std::shared_ptr<asio::ThreadPool> pool;
        Series rates;
        Series speedups;
        Series over_plain;
    };
    const unsigned cores = std::max(std::thread::hardware_concurrency(), 1U);
    std::vector<Width> widths;
    for (unsigned threads = 1; threads < 2 * cores; threads *= 2) {
        const auto pool = asio::ThreadPool::create(std::min(threads, cores));
        if (!pool) return pool.error();
        widths.push_back({*pool});
    }

    const std::uint64_t rounds = options.length.value_or(15);
    PartProgress progress(options, "1 to " + std::to_string(cores) + " threads");
    for (std::uint64_t round = 0; round < rounds; ++round) {
        progress.reach(round, rounds);
        const double plain_ms = milliseconds_of([&] { yardstick->build_all({}); });
        double one_thread_ms = 0;
        for (Width& width : widths) {
            const Result<double> ms = streaming_ms(*yardstick, *settings, width.pool);
            if (!ms) return ms.error();
            if (width.pool->threads() == 1) one_thread_ms = *ms;
            width.rates.add(yardstick->candidates / *ms / 1e3);
            width.speedups.add(one_thread_ms / *ms);
            width.over_plain.add(plain_ms / *ms);
        }
    }
    Report report;
    report.add("cores", cores).add("speedup", widths.back().speedups.median());
    for (const Width& width : widths) {
        report.add("threads_" + std::to_string(width.pool->threads()),
                   Report()
                       .add("million_candidates_per_s", width.rates.median())
                       .add("speedup", width.speedups.median())
                       .add("over_a_plain_loop", width.over_plain.median()));
    }
    return report;
}

}  // namespace sward::viewer
