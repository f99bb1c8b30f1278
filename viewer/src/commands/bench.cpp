#include "commands/bench.hpp"

#include <iostream>
#include <string_view>

#include "bench/must.hpp"
#include "bench/scenarios.hpp"
#include "stage/settings.hpp"

namespace sward::viewer {
namespace {

struct Scenario {
    std::string_view name;
    Result<Report> (*run)(const BenchOptions&);
    const char* measures;  ///< Heads the report, so that no figure is taken for more than it is.
    bool has_length = true;
};

constexpr Scenario scenarios[] = {
    {"scatter", bench_scatter, "kernel only: posts to patches on one thread, with no scheduler and no renderer"},
    {"threads", bench_threads, "the scheduler and CPU scatter on a pool, with nothing uploaded or drawn"},
    {"gpu-scatter", bench_gpu_scatter, "posts to patches that can be drawn; `shader_alone` is the kernel only"},
    {"idle", bench_idle, "the scheduler only, with no grass in range"},
    {"scale", bench_scale, "the scheduler only, in CPU time on one thread, with nothing uploaded or drawn", false},
    {"fly", bench_fly, "the viewer's frames, in flight at 30 m/s"},
    {"teleport", bench_teleport, "`viewer` is whole frames; `drawing_nothing` is the scheduler only, on ready ground"},
    {"edit", bench_edit, "`viewer` is whole frames; `drawing_nothing` is the scheduler only, with no GPU scatter"},
    {"frame", bench_frame, "the viewer's frames, from still cameras in the wind"},
    {"memory", bench_memory, "the OpenGL backend's memory in the viewer, at rest and in flight at 60 m/s"},
    {"flicker", bench_flicker, "two of the viewer's pictures, 2 cm apart", false},
    {"cut", bench_cut, "`drawing` is whole frames; the rest is single calls on a server, with no renderer"},
    {"soak", bench_soak, "what a random host leaves behind, with nothing uploaded or drawn"},
    {"gl-soak", bench_gl_soak, "what a random host leaves behind, drawn in OpenGL"},
#ifdef SWARD_WITH_VULKAN
    {"vulkan-soak", bench_vulkan_soak, "what a random host leaves behind, drawn in Vulkan"},
    {"backends", bench_backends, "the grass alone and its shadows, from still cameras in the wind"},
#endif
};

Result<Report> report_of(const Scenario& scenario, const BenchOptions& options) try {
    must(with_assignments({}, options.settings));
    if (!options.rows.empty() && scenario.run != bench_frame && scenario.run != bench_cut)
        return Error{"--row is for `bench frame` and `bench cut` only"};
    if (options.length && !scenario.has_length) return Error{"`bench " + options.scenario + "` takes no --length"};
    return scenario.run(options);
} catch (const Refused& refused) {
    return refused.error;
}

}  // namespace

std::string scenario_names() {
    std::string names;
    for (const Scenario& scenario : scenarios) names.append(names.empty() ? "" : ", ").append(scenario.name);
    return names;
}

Status run_bench(const BenchOptions& options) {
    for (const Scenario& scenario : scenarios) {
        if (scenario.name != options.scenario) continue;
        const Result<Report> report = report_of(scenario, options);
        if (!report) return report.error();
        std::cout << Report().add("measures", scenario.measures).append(*report).json() << '\n';
        if (!report->fault().empty()) return Error{report->fault(), ErrorKind::failed};
        return {};
    }
    return Error{"no benchmark is called '" + options.scenario + "'; there are " + scenario_names()};
}

}  // namespace sward::viewer
