#include <random>

#include "bench/gpu_scene.hpp"
#include "bench/scenarios.hpp"
#include "world/editor.hpp"

namespace sward::viewer {
namespace {

void change_a_setting(ViewerSettings& settings, const ViewerSettings& first, std::mt19937& random) {
    const double share = static_cast<double>(random() % 100) / 100;
    switch (random() % 5) {
        case 0: settings.grass.quality = static_cast<int>(share * (first.grass.quality + 1)); break;
        case 1: settings.grass.density_scale = 0.2 + 0.8 * share; break;
        case 2: settings.grass.cull_scale = first.grass.cull_scale * (0.5 + 0.7 * share); break;
        case 3: settings.grass.memory_budget_mb = 16 + share * first.grass.memory_budget_mb; break;
        default: settings.render.gpu_scatter = !settings.render.gpu_scatter;
    }
}

/// Flies, teleports, tramples, sculpts and changes settings at random, and then puts everything back.
Status run_lap(GpuScene& scene, std::uint64_t frames, std::mt19937& random) {
    Stage& stage = scene.stage();
    const ViewerSettings first = stage.settings();
    Editor editor(stage.world());
    Camera camera = scene.start();
    Status status;
    for (std::uint64_t frame = 0; status && frame < frames; ++frame) {
        const Vec3d from = camera.position;
        camera.yaw += 0.3;
        camera = scene.on_foot(camera, random() % 150 == 0 ? 5000 : 0.5);
        const Vec3d& to = camera.position;
        const gl::Trampler walker{{from.x, from.y - 1.4, from.z}, {to.x, to.y - 1.4, to.z}};
        status = stage.world().set_views({&camera.position, 1});
        if (status && random() % 4 == 0) status = editor.apply({.radius = 6}, plan_of(camera.ray().at(8)), 1.0 / 60);
        editor.finish_step();
        if (status && random() % 40 == 0) {
            ViewerSettings settings = stage.settings();
            change_a_setting(settings, first, random);
            status = stage.set_settings(settings);
        }
        if (status) status = stage.tick();
        if (status) status = scene.draw(camera, {&walker, 1});
    }
    while (status && editor.can_undo()) status = editor.undo();
    // Leaving first drops the cells between the guard and discard bands, which depend on the way back.
    if (status) status = scene.settle(scene.on_foot(scene.start(), 5000), [&](ViewerSettings& set) { set = first; });
    return status;
}

}  // namespace

Result<Report> bench_gl_soak(const BenchOptions& options) {
    constexpr std::uint64_t frames_per_lap = 250;
    const auto created = GpuScene::create(options);
    if (!created) return created.error();
    GpuScene& scene = **created;
    const std::uint64_t frames = scene.length(5000, 2 * frames_per_lap);
    const std::uint64_t laps = std::max<std::uint64_t>(frames / frames_per_lap, 2);
    const Result<gl::BackendStats> fresh = scene.rest(scene.start());
    if (!fresh) return fresh.error();

    // The most that was held at the end of a lap, in each half of the run.
    struct Held {
        std::uint64_t instance_bytes = 0;
        std::uint64_t scratch_bytes = 0;
        std::uint64_t staged_bytes = 0;
        std::uint64_t gl_objects = 0;
        std::uint64_t handles = 0;
    };
    std::array<Held, 2> halves;
    std::uint64_t laps_with_other_grass = 0;
    std::mt19937 random(1);
    for (std::uint64_t lap = 0; lap < laps; ++lap) {
        announce(options, "lap " + std::to_string(lap + 1) + " of " + std::to_string(laps));
        if (Status ran = run_lap(scene, frames / laps, random); !ran) return ran.error();
        const Result<gl::BackendStats> stats = scene.rest(scene.start());
        if (!stats) return stats.error();
        if (stats->resident != fresh->resident) ++laps_with_other_grass;
        Held& held = halves[2 * lap / laps];
        held = {std::max(held.instance_bytes, stats->instance_bytes),
                std::max(held.scratch_bytes, stats->scratch_bytes), std::max(held.staged_bytes, stats->staged_bytes),
                std::max(held.gl_objects, stats->gl_objects),
                std::max(held.handles, scene.stage().world().system().stats().handles)};
    }
    const auto report_of = [](const Held& held) {
        return Report()
            .add("instance_bytes", held.instance_bytes)
            .add("scratch_bytes", held.scratch_bytes)
            .add("cpu_copy_bytes", held.staged_bytes)
            .add("gl_objects", held.gl_objects)
            .add("handles", held.handles);
    };
    return scene.report()
        .add("frames", frames / laps * laps)
        .add("cells_built", scene.stage().world().system().stats().builds)
        .add("laps", laps)
        .add("laps_with_other_grass", laps_with_other_grass)
        .add("lost_patches", scene.stage().grass().stats().lost_patches)
        .add("first_half", report_of(halves[0]))
        .add("second_half", report_of(halves[1]));
}

}  // namespace sward::viewer
