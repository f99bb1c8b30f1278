#include <algorithm>
#include <functional>

#include "bench/gpu_scene.hpp"
#include "bench/host.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"

namespace sward::viewer {
namespace {

constexpr double jump_metres = 5000;
constexpr double near_metres = 50;

/// The worst of several jumps. A cell's wait is counted in ticks from its chunk's arrival: 1 is the very next.
class Arrivals {
public:
    /// `frame` ticks once, and says whether all the ground has arrived.
    Status watch(const System& system, const std::function<Result<bool>()>& frame) {
        constexpr std::uint64_t most_ticks = 10'000;
        std::map<ChunkId, std::uint64_t> arrived_on;
        Pacer pacer(60);
        for (std::uint64_t tick = 1; tick < most_ticks; ++tick) {
            pacer.wait();
            const Result<bool> all_ground = frame();
            if (!all_ground) return all_ground.error();
            tick_ms_.add(system.stats().tick_ms);
            const Result<std::vector<CellStatus>> cells = system.cells();
            if (!cells) return cells.error();
            for (const CellStatus& cell : *cells) {
                const std::uint64_t waited = tick + 1 - arrived_on.try_emplace(cell.chunk, tick).first->second;
                if (cell.state == CellState::shown || cell.state == CellState::empty) continue;
                if (cell.state != CellState::queued)
                    return Error{"a cell failed or is over the budget", ErrorKind::failed};
                everything_ = std::max(everything_, waited + 1);
                if (cell.distance <= near_metres) near_ = std::max(near_, waited + 1);
            }
            if (*all_ground && system.stats().cells_in_flight == 0) {
                since_jump_ = std::max(since_jump_, tick);
                cells_ = std::max(cells_, system.stats().cells_wanted);
                return {};
            }
        }
        return Error{"the grass never arrived", ErrorKind::failed};
    }

    Report add_to(Report report) const {
        return report.add("near_ticks", near_)
            .add("everything_ticks", everything_)
            .add("ticks_since_jump", since_jump_)
            .add("cells", cells_)
            .add("tick_p50_ms", tick_ms_.median())
            .add("tick_max_ms", tick_ms_.percentile(1));
    }

private:
    std::uint64_t near_ = 0;
    std::uint64_t everything_ = 0;
    std::uint64_t since_jump_ = 0;
    std::uint64_t cells_ = 0;
    Series tick_ms_;
};

/// The hardest case for the scheduler: all the chunks arrive in one tick.
Result<Report> jump_to_ready_ground(const DefaultWorld& world, PatchContent content, std::uint64_t jumps) {
    Vec3d view = world.eye_over(world.start);
    Result<ChunkSurfaces> here = world.chunks_around({&view, 1}, world.settings);
    if (!here) return here.error();
    Result<System> system = world.grow(*here, view, content, world.settings);
    if (!system) return system.error();
    Arrivals arrivals;
    for (std::uint64_t jump = 0; jump < jumps; ++jump) {
        view = world.eye_over({view.x + jump_metres, view.z});
        Result<ChunkSurfaces> there = world.chunks_around({&view, 1}, world.settings);
        if (!there) return there.error();
        Status status = system->set_view({.position = view});
        for (const auto& [key, surface] : *here) {
            if (status) status = system->remove_chunk(id_of(key));
        }
        if (status) status = add_chunks(*system, *there);
        if (!status) return status.error();
        status = arrivals.watch(*system, [&]() -> Result<bool> {
            if (const Status ticked = system->tick(); !ticked) return ticked.error();
            return true;
        });
        if (!status) return status.error();
        here = std::move(there);
    }
    return arrivals.add_to({});
}

/// As a user sees it: the ground is made on the same threads, and every frame is scattered and drawn.
Result<Report> jump_in_the_viewer(const BenchOptions& options) {
    const auto created = GpuScene::create(options);
    if (!created) return created.error();
    GpuScene& scene = **created;
    World& world = scene.stage().world();
    Camera camera = scene.start();
    if (const auto rested = scene.rest(camera); !rested) return rested.error();
    Arrivals arrivals;
    Series cpu;
    Series gpu;
    for (std::uint64_t jump = 0; jump < scene.length(5, 1); ++jump) {
        camera = scene.on_foot(camera, jump_metres);
        const Status watched = arrivals.watch(world.system(), [&]() -> Result<bool> {
            Status status = world.set_views({&camera.position, 1});
            if (status) status = scene.stage().tick();
            if (status) status = scene.draw(camera);
            if (!status) return status.error();
            const gl::BackendStats backend = scene.stage().grass().stats();
            cpu.add(world.system().stats().tick_ms + backend.update_cpu_ms);
            gpu.add(backend.update_ms);
            return world.chunks_pending() == 0;
        });
        if (!watched) return watched.error();
    }
    return arrivals.add_to(scene.report())
        .add("tick_and_update_max_ms", cpu.percentile(1))
        .add("gpu_update_max_ms", gpu.percentile(1));
}

}  // namespace

Result<Report> bench_teleport(const BenchOptions& options) {
    const Result<DefaultWorld> world = DefaultWorld::open(options);
    if (!world) return world.error();
    Report at_once;
    for (const PatchContent content : {PatchContent::tiles, PatchContent::instances}) {
        const Result<Report> part = jump_to_ready_ground(*world, content, options.length.value_or(5));
        if (!part) return part;
        at_once.add(name_of(content), *part);
    }
    Result<Report> viewer = jump_in_the_viewer(options);
    if (!viewer) return viewer;
    return Report().add("viewer", *viewer).add("drawing_nothing", at_once);
}

}  // namespace sward::viewer
