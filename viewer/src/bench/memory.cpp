#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/paced_frames.hpp"
#include "bench/scenarios.hpp"

namespace sward::viewer {
namespace {

double bytes_per_instance(const gl::BackendStats& stats) {
    return static_cast<double>(stats.instance_bytes) / static_cast<double>(stats.resident);
}

Report memory_report(const gl::BackendStats& stats) {
    return Report()
        .add("resident", stats.resident)
        .add("instance_bytes", stats.instance_bytes)
        .add("bytes_per_instance", bytes_per_instance(stats))
        .add("scratch_bytes", stats.scratch_bytes)
        .add("cull_scratch_bytes", stats.scratch_bytes - stats.rasteriser_bytes)
        .add("cpu_copy_bytes", stats.staged_bytes);
}

/// Every type grows on one new layer, with its whole range of weights.
Result<Report> painted_with(const BenchOptions& options, const io::RuleLayer& paint) {
    const auto scene = GpuScene::create(options, [&](io::WorldDescription& world) {
        for (GrassType& type : world.types) {
            type.layer = LayerId{static_cast<std::uint32_t>(world.layers.size())};
            type.weight = {0, 1};
        }
        world.layers.push_back({"paint", paint});
    });
    if (!scene) return scene.error();
    const Result<gl::BackendStats> stats = (*scene)->rest((*scene)->start());
    if (!stats) return stats.error();
    return memory_report(*stats);
}

/// Flies round a circle at 60 m/s, a tick and a frame for each metre. Returns the most instance storage that it took.
Result<std::uint64_t> fly_round(GpuScene& scene, std::uint64_t metres, PartProgress progress) {
    const double radius = static_cast<double>(metres) / (2 * std::numbers::pi);
    std::uint64_t peak = 0;
    PacedFrames paced(scene);
    for (std::uint64_t flown = 1; flown < metres; ++flown) {
        progress.reach(flown, metres);
        const double angle = static_cast<double>(flown) / radius;
        Camera camera = scene.start();
        camera.position.x += radius * std::sin(angle);
        camera.position.z += radius * (1 - std::cos(angle));
        camera.yaw = 90 + to_degrees(angle);
        if (const Status ran = paced.run(scene.on_foot(camera)); !ran) return ran.error();
        peak = std::max(peak, scene.stage().grass().stats().instance_bytes);
    }
    return peak;
}

void ten_times_the_grass(ViewerSettings& settings) {
    settings.grass.cull_scale *= std::sqrt(10.0);
    settings.grass.memory_budget_mb = 0;
}

Result<Report> default_world_memory(const BenchOptions& options) {
    const auto created = GpuScene::create(options);
    if (!created) return created.error();
    GpuScene& scene = **created;
    const Result<gl::BackendStats> before = scene.rest(scene.start());
    if (!before) return before.error();
    const std::uint64_t metres = options.length ? 1000 * *options.length : scene.length(3000, 100);
    const Result<std::uint64_t> peak = fly_round(scene, metres, {options, "flying " + std::to_string(metres) + " m"});
    if (!peak) return peak.error();
    const Result<gl::BackendStats> after = scene.rest(scene.start());
    if (!after) return after.error();
    announce(options, "ten_times");
    if (Status settled = scene.settle(scene.start(), ten_times_the_grass); !settled) return settled.error();
    const Result<gl::BackendStats> large = scene.rest(scene.start());
    if (!large) return large.error();
    return scene.report()
        .add("settled", memory_report(*before))
        .add("after_flight", memory_report(*after)
                                 .add("kilometres", static_cast<double>(metres) / 1000)
                                 .add("peak_instance_bytes", *peak))
        .add("flight_ratio", bytes_per_instance(*after) / bytes_per_instance(*before))
        .add("ten_times", memory_report(*large));
}

Result<Report> at_rest_with(BenchOptions options, const Assignments& settings) {
    options.settings.insert(options.settings.end(), settings.begin(), settings.end());
    const auto scene = GpuScene::create(options);
    if (!scene) return scene.error();
    const double worker_ms = (*scene)->zones().build_ms();
    const Result<gl::BackendStats> stats = (*scene)->rest((*scene)->start());
    if (!stats) return stats.error();
    return memory_report(*stats).add("worker_ms", worker_ms);
}

}  // namespace

Result<Report> bench_memory(const BenchOptions& options) {
    Result<Report> report = default_world_memory(options);
    if (!report) return report;
    const std::pair<const char*, Assignments> variants[] = {
        {"four_times_as_far", {{"grass.cull_scale", "4"}}},
        {"through_the_scope", {{"view.scope", "true"}}},
        {"cpu_scatter", {{"render.gpu_scatter", "false"}}},
        {"cpu_scatter_without_tiers", {{"render.gpu_scatter", "false"}, {"grass.tiers", "false"}}}};
    for (const auto& [name, settings] : variants) {
        announce(options, name);
        const Result<Report> variant = at_rest_with(options, settings);
        if (!variant) return variant.error();
        report->add(name, *variant);
    }
    announce(options, "sparse paint");
    const Result<Report> faint = painted_with(options, {.fill = 0.1});
    if (!faint) return faint.error();
    const Result<Report> patchy = painted_with(options, {.noise = io::NoisePatches{.coverage = 0.1}});
    if (!patchy) return patchy.error();
    return report->add("painted_to_a_tenth", *faint).add("a_tenth_painted", *patchy);
}

}  // namespace sward::viewer
