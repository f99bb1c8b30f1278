#include "bench/backend_host.hpp"
#include "bench/frame_cost.hpp"
#include "bench/host.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "world/open.hpp"

namespace sward::viewer {
namespace {

Status settle_on(BackendHost& host, World& world, const HostFrame& frame) {
    Status status = world.set_views({&frame.frame.focus, 1});
    const auto catch_up = [&] { status = status ? host.catch_up(frame.frame) : status; };
    // The camera's first cull says what detail it needs.
    for (int round = 0; status && round < 2; ++round) {
        const Status settled = require_settled(world.settle({.timeout_seconds = 600, .after_tick = catch_up}));
        if (status) status = settled ? host.draw(frame) : settled;
    }
    return status;
}

double grass_ms_on(const BackendHost& host) {
    const gl::CameraStats seen = host.cameras().main.stats();
    double total = host.stats().update_ms + seen.cull_ms + seen.colour_ms;
    for (const gl::Camera& caster : host.cameras().casters) total += caster.stats().cull_ms + caster.stats().depth_ms;
    return total;
}

/// Adds the host's figures, and returns the mean of its cameras' GPU times.
Result<double> time_host(Report& report, const char* name, Result<std::unique_ptr<BackendHost>> made,
                         const HostShape& shape, std::uint64_t frames) {
    if (!made) return made.error();
    BackendHost& host = **made;
    Result<io::World> loaded = open_world_or_default({});
    if (!loaded) return loaded.error();
    const auto opened =
        World::create(*std::move(loaded), {.settings = shape.settings.grass, .renderer = host.renderer()});
    if (!opened) return opened.error();
    World& world = **opened;
    if (Status set = host.set_looks(world.description()); !set) return set.error();
    Report part = Report().add("device", host.device());
    Series cameras;
    for (const NamedCamera& named : landscape_cameras) {
        HostFrame frame = frame_from(named.camera, shape, world.description().wind);
        Status status = settle_on(host, world, frame);
        // Times come back a few frames late.
        constexpr std::uint64_t warm_up = 4;
        Series grass;
        Series wall;
        for (std::uint64_t i = 0; status && i < warm_up + frames; ++i) {
            frame.frame.time += 1.0 / 60;
            const double elapsed = milliseconds_of([&] { status = host.draw(frame); });
            if (i < warm_up) continue;
            grass.add(grass_ms_on(host));
            wall.add(elapsed);
        }
        if (!status) return status.error();
        cameras.add(grass.median());
        part.add(named.name, Report()
                                 .add("drawn", host.cameras().main.stats().drawn)
                                 .add("grass_ms", grass.median())
                                 .add("whole_frame_ms", wall.median()));
    }
    report.add(name, part.add("grass_ms", cameras.mean()));
    return cameras.mean();
}

}  // namespace

Result<Report> bench_backends(const BenchOptions& options) {
    Result<HostShape> shape = HostShape::create(options);
    if (!shape) return shape.error();
    const std::uint64_t frames = options.length.value_or(shape->in_software ? 1 : 60);
    Report report = Report().add("size", std::to_string(shape->size.width) + "x" + std::to_string(shape->size.height));
    for (const auto& [name, rasteriser] : {std::pair{"compute_antialiased", gl::Rasteriser::compute},
                                           std::pair{"hardware_one_sample", gl::Rasteriser::hardware}}) {
        shape->settings.render.rasteriser = rasteriser;
        announce(options, name);
        Report row;
        const Result<double> opengl = time_host(row, "opengl", make_gl_host(*shape), *shape, frames);
        if (!opengl) return opengl.error();
        const Result<double> vulkan = time_host(row, "vulkan", make_vulkan_host(*shape), *shape, frames);
        if (!vulkan) return vulkan.error();
        report.add(name, row.add("vulkan_over_opengl", *vulkan / *opengl));
    }
    return report;
}

}  // namespace sward::viewer
