#include "bench/paced_frames.hpp"

#include <utility>

namespace sward::viewer {

Status PacedFrames::run(const Camera& camera) {
    pacer_.wait();
    Stage& stage = scene_.stage();
    Status status = stage.world().set_views({&camera.position, 1});
    if (status) status = stage.aim(camera, scene_.size());
    if (status) status = stage.tick();
    if (!status) return status;
    cpu_draws_.add(milliseconds_of([&] { status = scene_.draw(camera); }));
    ended_ = Clock::now();
    ++frames_;

    const double tick_ms = stage.world().system().stats().tick_ms;
    const gl::BackendStats backend = stage.grass().stats();
    ticks_.add(tick_ms);
    cpu_updates_.add(backend.update_cpu_ms);
    ticks_and_updates_.add(tick_ms + backend.update_cpu_ms);
    // The GPU's times come back a few frames late, and not in every frame.
    if (std::exchange(timed_updates_, backend.timed_updates) != backend.timed_updates) {
        const FrameStats frame = stage.renderer().stats();
        gpu_updates_.add(backend.update_ms);
        gpu_culls_.add(frame.grass.cull_ms);
        gpu_totals_.add(backend.update_ms + frame.grass.cull_ms + frame.grass.colour_ms + frame.grass_shadows.cull_ms +
                        frame.grass_shadows.depth_ms);
    }
    return status;
}

Report PacedFrames::report() const {
    Report report = Report().add("frames", frames_).add("frames_per_s", static_cast<double>(frames_) / seconds());
    const auto add = [&](const std::string& name, const Series& ms) {
        report.add(name + "_p50_ms", ms.median())
            .add(name + "_p99_ms", ms.percentile(0.99))
            .add(name + "_max_ms", ms.percentile(1));
    };
    add("tick", ticks_);
    add("cpu_update", cpu_updates_);
    add("tick_and_update", ticks_and_updates_);
    add("cpu_draw", cpu_draws_);
    add("gpu_update", gpu_updates_);
    add("gpu_cull", gpu_culls_);
    add("gpu_grass", gpu_totals_);
    return report;
}

}  // namespace sward::viewer
