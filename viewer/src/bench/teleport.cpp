#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "bench/paced_frames.hpp"
#include "bench/scenarios.hpp"

namespace sward::viewer {
namespace {

constexpr double jump_metres = 5000;
constexpr double near_metres = 50;

/// The worst of several jumps.
class Arrivals {
public:
    /// `frame` waits for its turn, ticks once, and says whether all the ground has arrived.
    Status watch(const System& system, const std::function<Result<bool>()>& frame) {
        constexpr std::uint64_t most_ticks = 10'000;
        std::map<ChunkId, std::uint64_t> arrived_on;
        bool near_was_missing = false;
        const auto jumped = std::chrono::steady_clock::now();
        for (std::uint64_t tick = 1; tick < most_ticks; ++tick) {
            const Result<bool> all_ground = frame();
            if (!all_ground) return all_ground.error();
            const std::chrono::duration<double, std::milli> since = std::chrono::steady_clock::now() - jumped;
            if (std::exchange(near_was_missing, false)) near_.reach(tick, since.count());
            const Result<std::vector<CellStatus>> cells = system.cells();
            if (!cells) return cells.error();
            for (const CellStatus& cell : *cells) {
                const std::uint64_t waited = tick + 1 - arrived_on.try_emplace(cell.chunk, tick).first->second;
                if (cell.state == CellState::failed || cell.state == CellState::over_budget)
                    return Error{"a cell failed or is over the budget", ErrorKind::failed};
                const bool too_thin = cell.state != CellState::empty && cell.rank_limit < cell.rank_needed;
                if (cell.state != CellState::queued && !too_thin) continue;
                everything_.since_ground = std::max(everything_.since_ground, waited + 1);
                if (cell.distance > near_metres) continue;
                near_.since_ground = std::max(near_.since_ground, waited + 1);
                near_was_missing = true;
            }
            const Stats& stats = system.stats();
            if (*all_ground && !stats.finding_cells && stats.cells_in_flight == 0) {
                everything_.reach(tick, since.count());
                cells_ = std::max(cells_, stats.cells_wanted);
                return {};
            }
        }
        return Error{"the grass never arrived", ErrorKind::failed};
    }

    Report report() const {
        return Report()
            .add("near_ms_since_jump", near_.ms_since_jump)
            .add("near_ticks_since_jump", near_.since_jump)
            .add("ms_since_jump", everything_.ms_since_jump)
            .add("ticks_since_jump", everything_.since_jump)
            .add("near_ticks", near_.since_ground)
            .add("everything_ticks", everything_.since_ground)
            .add("cells", cells_);
    }

private:
    /// Until some of the grass is all shown.
    struct Wait {
        std::uint64_t since_ground = 0;  ///< Ticks from a cell's chunk's arrival: 1 is the very next.
        std::uint64_t since_jump = 0;
        double ms_since_jump = 0;

        void reach(std::uint64_t tick, double ms) {
            since_jump = std::max(since_jump, tick);
            ms_since_jump = std::max(ms_since_jump, ms);
        }
    };

    Wait near_;
    Wait everything_;
    std::uint64_t cells_ = 0;
};

/// The hardest case for the scheduler: all the chunks arrive in one tick.
Result<Report> jump_to_ready_ground(const DefaultWorld& world, PatchContent content, std::uint64_t jumps) {
    Vec3d view = world.eye_over(world.start);
    Result<ChunkSurfaces> here = world.chunks_around({&view, 1}, world.settings);
    if (!here) return here.error();
    Result<System> system = world.grow(*here, view, content, world.settings);
    if (!system) return system.error();
    Arrivals arrivals;
    Series ticks;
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
        Pacer pacer(60);
        status = arrivals.watch(*system, [&]() -> Result<bool> {
            pacer.wait();
            if (const Status ticked = system->tick(); !ticked) return ticked.error();
            ticks.add(system->stats().tick_ms);
            return true;
        });
        if (!status) return status.error();
        here = std::move(there);
    }
    return arrivals.report().add("tick_p50_ms", ticks.median()).add("tick_max_ms", ticks.percentile(1));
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
    PacedFrames paced(scene);
    PartProgress progress(options, "in the viewer");
    const std::uint64_t jumps = scene.length(5, 1);
    for (std::uint64_t jump = 0; jump < jumps; ++jump) {
        progress.reach(jump, jumps);
        camera = scene.on_foot(camera, jump_metres);
        const Status watched = arrivals.watch(world.system(), [&]() -> Result<bool> {
            if (const Status ran = paced.run(camera); !ran) return ran.error();
            return world.chunks_pending() == 0;
        });
        if (!watched) return watched.error();
    }
    return scene.report().append(arrivals.report()).append(paced.report());
}

}  // namespace

Result<Report> bench_teleport(const BenchOptions& options) {
    const Result<DefaultWorld> world = DefaultWorld::open(options);
    if (!world) return world.error();
    Report at_once;
    for (const PatchContent content : {PatchContent::tiles, PatchContent::instances}) {
        announce(options, name_of(content));
        const Result<Report> part = jump_to_ready_ground(*world, content, options.length.value_or(5));
        if (!part) return part;
        at_once.add(name_of(content), *part);
    }
    Result<Report> viewer = or_skipped(jump_in_the_viewer(options));
    if (!viewer) return viewer;
    return Report().add("viewer", *viewer).add("drawing_nothing", at_once);
}

}  // namespace sward::viewer
