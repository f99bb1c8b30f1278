// Brush strokes as a user of the viewer makes them: the ground is edited, scattered and drawn in every frame.
#include <algorithm>

#include "bench/must.hpp"
#include "bench/paced_frames.hpp"
#include "bench/scenarios.hpp"
#include "world/editor.hpp"

namespace sward::viewer {
namespace {

struct Stroke {
    double on_time = 0;
    Report report;
};

/// Moves at 15 m/s, and raises the ground 12 m ahead.
Stroke sculpt(GpuScene& scene, double radius, bool gpu_scatter, PartProgress progress) {
    Camera camera = scene.start();
    must(scene.settle(camera, [&](ViewerSettings& set) { set.render.gpu_scatter = gpu_scatter; }));
    Editor editor(scene.stage().world());
    const Stats& stats = scene.stage().world().system().stats();
    const Stats before = stats;
    const std::uint64_t frames = scene.length(300, 20);
    const Brush brush{.radius = radius, .strength = 0.5 / radius};
    Series dabs;
    PacedFrames paced(scene);
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        progress.reach(frame, frames);
        camera = scene.on_foot(camera, 0.25);
        dabs.add(milliseconds_of([&] { must(editor.apply(brush, plan_of(camera.ray().at(12)), 1.0 / 60)); }));
        must(paced.run(camera));
    }
    editor.finish_step();
    // An edit is counted only once it is shown, so the last ones are waited for.
    for (PacedFrames after(scene); stats.chunks_edited > 0 && stats.failures == before.failures;)
        must(after.run(camera));
    if (stats.failures != before.failures) throw Refused{{"a cell could not be built", ErrorKind::failed}};
    const auto on_time = static_cast<double>(stats.edits_on_time - before.edits_on_time);
    const double share = on_time / (on_time + static_cast<double>(stats.edits_late - before.edits_late));
    must(editor.undo());
    return {share, Report().add("on_time_fraction", share).add("brush_p50_ms", dabs.median()).append(paced.report())};
}

}  // namespace

Result<Report> bench_edit_frames(const BenchOptions& options) {
    const auto scene = GpuScene::create(options);
    if (!scene) return scene.error();
    Report strokes;
    double worst = 1;
    for (const int radius : {8, 50}) {
        for (const bool gpu_scatter : {true, false}) {
            const std::string name = std::to_string(radius) + "_m_" + (gpu_scatter ? "gpu_scatter" : "cpu_scatter");
            const Stroke stroke = sculpt(**scene, radius, gpu_scatter, {options, name});
            worst = std::min(worst, stroke.on_time);
            strokes.add(name, stroke.report);
        }
    }
    return (*scene)->report().add("worst_on_time_fraction", worst).append(strokes);
}

}  // namespace sward::viewer
