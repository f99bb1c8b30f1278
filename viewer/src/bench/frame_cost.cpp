#include "bench/frame_cost.hpp"

#include "bench/timing.hpp"

namespace sward::viewer {

Result<FrameCost> cost_of_frames(GpuScene& scene, const Camera& camera) {
    if (Status settled = scene.settle(camera); !settled) return settled.error();
    // Times come back a few frames late.
    constexpr std::uint64_t warm_up = 6;
    Series update;
    Series cull;
    Series colour;
    Series shadow_cull;
    Series shadow_draw;
    Series whole_frame;
    FrameStats stats;
    for (std::uint64_t frame = 0; frame < warm_up + scene.length(60, 1); ++frame) {
        Status drawn;
        const double elapsed = milliseconds_of([&] { drawn = scene.draw(camera); });
        if (!drawn) return drawn.error();
        if (frame < warm_up) continue;
        stats = scene.stage().renderer().stats();
        update.add(scene.stage().grass().stats().update_ms);
        cull.add(stats.grass.cull_ms);
        colour.add(stats.grass.colour_ms);
        shadow_cull.add(stats.grass_shadows.cull_ms);
        shadow_draw.add(stats.grass_shadows.depth_ms);
        whole_frame.add(elapsed);
    }
    const double seen = cull.median() + colour.median();
    const double all = update.median() + seen + shadow_cull.median() + shadow_draw.median();
    return FrameCost{Report()
                         .add("drawn", stats.grass.drawn)
                         .add("dropped", stats.grass.dropped)
                         .add("triangles", stats.grass.triangles)
                         .add("shadow_casters", stats.grass_shadows.drawn)
                         .add("update_ms", update.median())
                         .add("cull_ms", cull.median())
                         .add("colour_ms", colour.median())
                         .add("shadow_cull_ms", shadow_cull.median())
                         .add("shadow_draw_ms", shadow_draw.median())
                         .add("grass_ms", all)
                         .add("whole_frame_ms", whole_frame.median()),
                     seen, all};
}

}  // namespace sward::viewer
