#include "bench/gpu_scene.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"

namespace sward::viewer {
namespace {

struct FrameCost {
    Report report;
    double cull_and_colour_ms = 0;
};

/// Medians over still frames from the start camera, with some settings changed.
Result<FrameCost> cost_of_frames(GpuScene& scene, const std::function<void(ViewerSettings&)>& change) {
    if (Status settled = scene.settle(scene.start(), change); !settled) return settled.error();
    // Times come back a few frames late.
    constexpr std::uint64_t warm_up = 6;
    Series cull;
    Series colour;
    Series shadow_cull;
    Series shadow_draw;
    FrameStats stats;
    for (std::uint64_t frame = 0; frame < warm_up + scene.length(60, 1); ++frame) {
        if (Status drawn = scene.draw(scene.start()); !drawn) return drawn.error();
        if (frame < warm_up) continue;
        stats = scene.stage().renderer().stats();
        cull.add(stats.grass.cull_ms);
        colour.add(stats.grass.colour_ms);
        shadow_cull.add(stats.grass_shadows.cull_ms);
        shadow_draw.add(stats.grass_shadows.depth_ms);
    }
    const double total = cull.median() + colour.median();
    return FrameCost{Report()
                         .add("samples", static_cast<int>(scene.stage().settings().draw.msaa))
                         .add("resident", scene.stage().grass().stats().resident)
                         .add("drawn", stats.grass.drawn)
                         .add("dropped", stats.grass.dropped)
                         .add("triangles", stats.grass.triangles)
                         .add("draw_calls", stats.grass.draw_calls)
                         .add("cull_ms", cull.median())
                         .add("colour_ms", colour.median())
                         .add("cull_and_colour_ms", total)
                         .add("shadows", Report()
                                             .add("drawn", stats.grass_shadows.drawn)
                                             .add("triangles", stats.grass_shadows.triangles)
                                             .add("cull_ms", shadow_cull.median())
                                             .add("draw_ms", shadow_draw.median())),
                     total};
}

}  // namespace

Result<Report> bench_frame(const BenchOptions& options) {
    const auto created = GpuScene::create(options);
    if (!created) return created.error();
    GpuScene& scene = **created;
    const Result<FrameCost> multisampled = cost_of_frames(scene, [](ViewerSettings& set) { set.draw.msaa = 4; });
    if (!multisampled) return multisampled.error();
    const Result<FrameCost> plain = cost_of_frames(scene, [](ViewerSettings& set) { set.draw.msaa = 1; });
    if (!plain) return plain.error();
    const Result<FrameCost> full_detail = cost_of_frames(scene, [](ViewerSettings& set) {
        set.render.detail = false;
        set.render.max_drawn = 64e6F;
    });
    if (!full_detail) return full_detail.error();
    return scene.report()
        .add("frame", plain->report)
        .add("with_msaa", multisampled->report)
        .add("at_full_detail", full_detail->report)
        .add("full_detail_ratio", full_detail->cull_and_colour_ms / plain->cull_and_colour_ms);
}

}  // namespace sward::viewer
