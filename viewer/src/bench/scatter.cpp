#include <cstring>

#include "bench/baseline.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "bench/yardstick.hpp"

namespace sward::viewer {
namespace {

/// AVX2 where the CPU has it, even if it has better, so that figures from different machines can be compared.
const SimdTarget* timed_target() {
    for (const SimdTarget& target : simd_targets()) {
        if (std::strcmp(target.name, "AVX2") == 0) return &target;
    }
    return simd_targets().empty() ? nullptr : simd_targets().data();
}

struct Case {
    const char* name;
    YardstickLayout layout;
    const SimdTarget* target;
};

/// Each round times the baseline and then the case, so that a change in the machine's speed cancels in their ratio.
Result<Report> measure(const Case& timed, Baseline& baseline, std::uint64_t rounds) {
    const Result<Yardstick> yardstick = Yardstick::create(timed.layout);
    if (!yardstick) return yardstick.error();
    Series baseline_rates;
    Series rates;
    Series ratios;
    std::uint64_t placed = 0;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        const double baseline_rate = Baseline::candidates / milliseconds_of([&] { baseline.run(); }) / 1e3;
        const double ms = milliseconds_of([&] { placed = yardstick->build_all({{.simd_target = timed.target}}); });
        const double rate = yardstick->candidates / ms / 1e3;
        baseline_rates.add(baseline_rate);
        rates.add(rate);
        ratios.add(rate / baseline_rate);
    }
    return Report()
        .add("target", timed.target != nullptr ? timed.target->name : "reference")
        .add("candidates", static_cast<std::uint64_t>(yardstick->candidates))
        .add("placed", placed)
        .add("million_candidates_per_s", rates.median())
        .add("baseline_million_candidates_per_s", baseline_rates.median())
        .add("ratio", ratios.median());
}

}  // namespace

Result<Report> bench_scatter(const BenchOptions& options) {
    const SimdTarget* target = timed_target();
    const SimdTarget* best = simd_targets().empty() ? nullptr : simd_targets().data();
    Baseline baseline;
    Report report;
    for (const Case& timed : {Case{"yardstick", {}, target}, Case{"awkward", awkward_layout, target},
                              Case{"ten_times", {.quads_per_chunk = 1632}, target}, Case{"best_target", {}, best}}) {
        announce(options, timed.name);
        Result<Report> part = measure(timed, baseline, options.length.value_or(7));
        if (!part) return part.error();
        report.add(timed.name, *std::move(part));
    }
    return report;
}

}  // namespace sward::viewer
