#include <glm/geometric.hpp>

#include "bench/backend_host.hpp"
#include "bench/frame_cost.hpp"
#include "bench/host.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "draw/vectors.hpp"
#include "world/open.hpp"

namespace sward::viewer {
namespace {

struct BackendRun {
    HostShape shape;
    ViewerSettings settings;
    std::uint64_t frames = 0;
};

HostFrame frame_from(const Camera& camera, const BackendRun& run, const Wind& wind) {
    const FrameCamera lens{camera.position, camera.yaw, camera.pitch, run.settings.view.lens()};
    HostFrame frame{.frame = {.focus = camera.position, .wind = wind},
                    .view = {.pose = pose_of(lens, run.shape.size).at(camera.position),
                             .depth = {.reversed = true, .zero_to_one = true, .infinite = true},
                             .viewport_height = static_cast<std::uint32_t>(run.shape.size.height)},
                    .options = {.antialias = run.shape.settings.rasteriser == gl::Rasteriser::compute}};
    gl::Shadows& shadows = frame.options.shadows;
    shadows = {.cascade_count = cascade_count, .depth = {.reversed = true, .zero_to_one = true, .orthographic = true}};
    const Vec3f sun = frame.options.lighting.to_sun;
    const auto cascades =
        fit_cascades(lens, run.shape.size, glm::normalize(glm::vec3(sun.x, sun.y, sun.z)), run.shape.shadow_size);
    for (std::size_t i = 0; i < cascades.size(); ++i) {
        shadows.cascades[i] = cascades[i].pose.at(camera.position);
        frame.lights[i] = {.pose = shadows.cascades[i],
                           .depth = shadows.depth,
                           .viewport_height = static_cast<std::uint32_t>(run.shape.shadow_size),
                           .only_seen_shadows = true};
    }
    return frame;
}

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
                         const BackendRun& run) {
    if (!made) return made.error();
    BackendHost& host = **made;
    Result<io::World> loaded = open_world_or_default({});
    if (!loaded) return loaded.error();
    const auto opened =
        World::create(*std::move(loaded), {.settings = run.settings.grass, .renderer = host.renderer()});
    if (!opened) return opened.error();
    World& world = **opened;
    const std::vector<io::Appearance>& appearances = world.description().appearances;
    for (std::size_t i = 0; i < appearances.size(); ++i) {
        if (Status set = host.set_look(LookHandle{i}, appearances[i].look); !set) return set.error();
    }
    Report part = Report().add("device", host.device());
    Series cameras;
    for (const NamedCamera& named : landscape_cameras) {
        HostFrame frame = frame_from(named.camera, run, world.description().wind);
        Status status = settle_on(host, world, frame);
        // Times come back a few frames late.
        constexpr std::uint64_t warm_up = 4;
        Series grass;
        Series wall;
        for (std::uint64_t i = 0; status && i < warm_up + run.frames; ++i) {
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

Result<BackendRun> run_for(const BenchOptions& options) {
    const Result<gl::HeadlessContext> context = gl::HeadlessContext::create();
    if (!context) return context.error();
    const bool in_software = context->is_software();
    const Result<ViewerSettings> settings =
        with_assignments(in_software ? software_settings() : ViewerSettings{}, options.settings);
    if (!settings) return settings.error();
    BackendRun run{.shape = {in_software ? FrameSize{320, 180} : FrameSize{1920, 1080},
                             std::max(static_cast<int>(settings->draw.shadow_size), 64), settings->render},
                   .settings = *settings,
                   .frames = options.length.value_or(in_software ? 1 : 60)};
    run.shape.settings.timers = true;
    return run;
}

}  // namespace

Result<Report> bench_backends(const BenchOptions& options) {
    Result<BackendRun> run = run_for(options);
    if (!run) return run.error();
    Report report =
        Report().add("size", std::to_string(run->shape.size.width) + "x" + std::to_string(run->shape.size.height));
    for (const auto& [name, rasteriser] : {std::pair{"compute_antialiased", gl::Rasteriser::compute},
                                           std::pair{"hardware_one_sample", gl::Rasteriser::hardware}}) {
        run->shape.settings.rasteriser = rasteriser;
        announce(options, name);
        Report row;
        const Result<double> opengl = time_host(row, "opengl", make_gl_host(run->shape), *run);
        if (!opengl) return opengl.error();
        const Result<double> vulkan = time_host(row, "vulkan", make_vulkan_host(run->shape), *run);
        if (!vulkan) return vulkan.error();
        report.add(name, row.add("vulkan_over_opengl", *vulkan / *opengl));
    }
    return report;
}

}  // namespace sward::viewer
