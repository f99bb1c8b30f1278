// Brush strokes as a user of the viewer makes them: the ground is edited, scattered and drawn in every frame.
#include "bench/gpu_scene.hpp"
#include "bench/host.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "world/editor.hpp"

namespace sward::viewer {
namespace {

/// Walks at 15 m/s, and raises the ground 12 m ahead.
Result<Report> sculpt(GpuScene& scene, double radius, bool gpu_scatter) {
    Camera camera = scene.start();
    Status status = scene.settle(camera, [&](ViewerSettings& set) { set.render.gpu_scatter = gpu_scatter; });
    World& world = scene.stage().world();
    Editor editor(world);
    const Stats& stats = world.system().stats();
    const Stats before = stats;
    const std::uint64_t frames = scene.length(300, 20);
    Series ticks;
    Series cpu_updates;
    Series gpu_updates;
    Pacer pacer(60);
    const auto frame = [&] {
        pacer.wait();
        camera = scene.on_foot(camera, 0.25);
        status = world.set_views({&camera.position, 1});
        if (status)
            status = editor.apply({.radius = radius, .strength = 0.5 / radius}, plan_of(camera.ray().at(12)), 1.0 / 60);
        if (status) status = scene.stage().tick();
        if (status) status = scene.draw(camera);
        ticks.add(stats.tick_ms);
        cpu_updates.add(scene.stage().grass().stats().update_cpu_ms);
        gpu_updates.add(scene.stage().grass().stats().update_ms);
    };
    const double taken_ms = milliseconds_of([&] {
        for (std::uint64_t i = 0; status && i < frames; ++i) frame();
    });
    const auto on_time = static_cast<double>(stats.edits_on_time - before.edits_on_time);
    const auto late = static_cast<double>(stats.edits_late - before.edits_late);
    editor.finish_step();
    if (status) status = editor.undo();
    if (!status) return status.error();
    return Report()
        .add("on_time_fraction", on_time / std::max(on_time + late, 1.0))
        .add("frames_per_s", 1000 * static_cast<double>(frames) / taken_ms)
        .add("tick_p50_ms", ticks.median())
        .add("tick_p99_ms", ticks.percentile(0.99))
        .add("cpu_update_p99_ms", cpu_updates.percentile(0.99))
        .add("gpu_update_p99_ms", gpu_updates.percentile(0.99));
}

}  // namespace

Result<Report> bench_edit_frames(const BenchOptions& options) {
    const auto scene = GpuScene::create(options);
    if (!scene) return scene.error();
    Report report = (*scene)->report();
    for (const int radius : {8, 50}) {
        for (const bool gpu_scatter : {true, false}) {
            const std::string name = std::to_string(radius) + "_m_" + (gpu_scatter ? "gpu_scatter" : "cpu_scatter");
            announce(options, name);
            const Result<Report> part = sculpt(**scene, radius, gpu_scatter);
            if (!part) return part.error();
            report.add(name, *part);
        }
    }
    return report;
}

}  // namespace sward::viewer
