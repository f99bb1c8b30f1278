#include <set>
#include <thread>

#include "bench/gpu_scene.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "world/residency.hpp"

namespace sward::viewer {
namespace {

/// Cells inside their cull distance that show nothing yet, and those whose ground hasn't even arrived.
Result<std::size_t> count_bare_cells(const World& world) {
    const System& system = world.system();
    const Settings& settings = system.settings();
    std::map<VarietyId, double> ends;
    for (const GrassType& type : system.types()) {
        for (const Variety& variety : type.varieties) {
            ends[variety_id(type, variety)] =
                variety.cull[settings.quality].end * settings.cull_scale * settings.host_cull_scale;
        }
    }
    const Result<std::vector<CellStatus>> cells = system.cells();
    if (!cells) return cells.error();
    std::size_t bare = 0;
    std::set<Cell> known;
    for (const CellStatus& cell : *cells) {
        known.insert(cell.cell);
        const bool missing =
            cell.state == CellState::queued || cell.state == CellState::failed || cell.state == CellState::over_budget;
        if (missing && cell.distance < ends[cell.variety]) ++bare;
    }
    const double reach = longest_cull(system.types(), settings);
    const Vec3d& eye = world.views().front();
    const CellRange around = cells_in(system.grid(), {{eye.x - reach, eye.z - reach}, {eye.x + reach, eye.z + reach}});
    for (Cell cell = around.min; cell.z < around.max.z; ++cell.z) {
        for (cell.x = around.min.x; cell.x < around.max.x; ++cell.x) {
            if (!known.contains(cell) && distance_to(cell_rect(system.grid(), cell), world.views()) < reach) ++bare;
        }
    }
    return bare;
}

/// The mean time in each zone, over the slowest fiftieth of the ticks.
Report zones_of_slowest(std::vector<ZoneTimes::Milliseconds> ticks) {
    std::ranges::sort(ticks, std::greater{}, [](const auto& zones) { return zones.at("sward.tick"); });
    ticks.resize((ticks.size() + 49) / 50);
    ZoneTimes::Milliseconds means;
    for (const ZoneTimes::Milliseconds& zones : ticks) {
        for (const auto& [name, ms] : zones) means[name] += ms / static_cast<double>(ticks.size());
    }
    Report report;
    for (const auto& [name, ms] : means) report.add(std::string(name), ms);
    return report;
}

}  // namespace

Result<Report> bench_fly(const BenchOptions& options) {
    constexpr double speed = 30;
    constexpr std::chrono::duration<double> frame_time(1.0 / 60);
    const auto created = GpuScene::create(options);
    if (!created) return created.error();
    GpuScene& scene = **created;
    Stage& stage = scene.stage();
    Camera camera = scene.start();
    const Result<gl::BackendStats> before = scene.rest(camera);
    if (!before) return before.error();

    const std::uint64_t frames = scene.length(3600, 60);
    const std::uint64_t builds_before = stage.world().system().stats().builds;
    Series ticks;
    Series updates;
    std::vector<ZoneTimes::Milliseconds> zones;
    scene.zones().take();
    std::uint64_t bare_frames = 0;
    const auto start = std::chrono::steady_clock::now();
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        std::this_thread::sleep_until(start + frame_time * static_cast<double>(frame));
        camera = scene.on_foot(camera, speed * frame_time.count());
        Status status = stage.world().set_views({&camera.position, 1});
        if (status) status = stage.tick();
        if (status) status = scene.draw(camera);
        if (!status) return status.error();
        ticks.add(stage.world().system().stats().tick_ms);
        zones.push_back(scene.zones().take());
        updates.add(stage.grass().stats().update_ms);
        const Result<std::size_t> bare = count_bare_cells(stage.world());
        if (!bare) return bare.error();
        if (*bare != 0) ++bare_frames;
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (Status finished = stage.grass().finish(); !finished) return finished.error();
    const double scatter_ms = stage.grass().stats().total_scatter_ms - before->total_scatter_ms;
    return scene.report()
        .add("frames", frames)
        .add("seconds", taken.count())
        .add("metres", speed * frame_time.count() * static_cast<double>(frames))
        .add("cells_built", stage.world().system().stats().builds - builds_before)
        .add("tick_p50_ms", ticks.median())
        .add("tick_p99_ms", ticks.percentile(0.99))
        .add("slowest_ticks_ms", zones_of_slowest(std::move(zones)))
        .add("frames_with_a_bare_cell", bare_frames)
        .add("gpu_scatter_mean_ms", scatter_ms / static_cast<double>(frames))
        .add("gpu_update_p99_ms", updates.percentile(0.99));
}

}  // namespace sward::viewer
