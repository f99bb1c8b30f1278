#include "commands/bench.hpp"

#include <iostream>
#include <string_view>

#include "bench/scenarios.hpp"
#include "stage/settings.hpp"

namespace sward::viewer {
namespace {

struct Scenario {
    std::string_view name;
    Result<Report> (*run)(const BenchOptions&);
};

constexpr Scenario scenarios[] = {
    {"scatter", bench_scatter},   {"threads", bench_threads}, {"gpu-scatter", bench_gpu_scatter},
    {"idle", bench_idle},         {"scale", bench_scale},     {"fly", bench_fly},
    {"teleport", bench_teleport}, {"edit", bench_edit},       {"frame", bench_frame},
    {"memory", bench_memory},     {"soak", bench_soak},       {"gl-soak", bench_gl_soak},
    {"flicker", bench_flicker},   {"cut", bench_cut},
#ifdef SWARD_WITH_VULKAN
    {"backends", bench_backends},
#endif
};

}  // namespace

std::string scenario_names() {
    std::string names;
    for (const Scenario& scenario : scenarios) names.append(names.empty() ? "" : ", ").append(scenario.name);
    return names;
}

Status run_bench(const BenchOptions& options) {
    for (const Scenario& scenario : scenarios) {
        if (scenario.name != options.scenario) continue;
        if (const auto settings = with_assignments({}, options.settings); !settings) return settings.error();
        if (!options.rows.empty() && scenario.run != bench_frame) return Error{"--row is for `bench frame` only"};
        const Result<Report> report = scenario.run(options);
        if (!report) return report.error();
        std::cout << report->json() << '\n';
        return {};
    }
    return Error{"no benchmark is called '" + options.scenario + "'; there are " + scenario_names()};
}

}  // namespace sward::viewer
