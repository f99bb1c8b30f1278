#include <algorithm>
#include <cmath>
#include <map>

#include "bench/paced_frames.hpp"
#include "bench/scenarios.hpp"
#include "world/residency.hpp"

namespace sward::viewer {
namespace {

/// Among the cells inside their cull distance.
struct Gaps {
    bool bare = false;      ///< One shows nothing yet, or its ground hasn't even arrived.
    bool too_thin = false;  ///< One lacks plants that could be drawn.
};

/// Whether the camera could draw grass on that ground: all round it, or ahead through the scope.
bool is_in_range(const Rect& rect, const Camera& camera, const ViewSettings& view, double reach) {
    const double distance = distance_to(rect, {&camera.position, 1});
    if (distance < reach || distance >= reach * view.zoom()) return distance < reach;
    const double bearing = std::atan2(rect.min.x - camera.position.x, camera.position.z - rect.min.z);
    return std::abs(std::remainder(to_degrees(bearing) - camera.yaw, 360)) < view.lens();
}

Result<Gaps> find_gaps(const Stage& stage, const Camera& camera) {
    const System& system = stage.world().system();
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
    const ViewSettings& view = stage.settings().view;
    const double reach = longest_cull(system.types(), settings);
    const CellRange around = cells_in(system.grid(), square_around(plan_of(camera.position), reach * view.zoom()));
    const auto index_of = [&](Cell cell) {
        return static_cast<std::size_t>(cell.z - around.min.z) * (around.max.x - around.min.x) +
               (cell.x - around.min.x);
    };
    std::vector<bool> known(index_of({around.min.x, around.max.z}));

    Gaps gaps;
    for (const CellStatus& status : *cells) {
        const Cell cell = status.cell;
        if (cell.x < around.min.x || cell.x >= around.max.x || cell.z < around.min.z || cell.z >= around.max.z)
            continue;
        known[index_of(cell)] = true;
        const bool missing = status.state == CellState::queued || status.state == CellState::failed ||
                             status.state == CellState::over_budget;
        const bool thin = !missing && status.rank_limit < status.rank_needed;
        if ((!missing && !thin) || status.distance >= ends[status.variety]) continue;
        (missing ? gaps.bare : gaps.too_thin) = true;
    }
    for (Cell cell = around.min; cell.z < around.max.z; ++cell.z) {
        for (cell.x = around.min.x; cell.x < around.max.x; ++cell.x) {
            if (!known[index_of(cell)] && is_in_range(cell_rect(system.grid(), cell), camera, view, reach))
                gaps.bare = true;
        }
    }
    return gaps;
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

/// What a flight held and lacked.
class FlightLog {
public:
    Status add_frame(GpuScene& scene, const Camera& camera) {
        Stage& stage = scene.stage();
        const gl::BackendStats backend = stage.grass().stats();
        zones_.push_back(scene.zones().take());
        instance_bytes_ = std::max(instance_bytes_, backend.instance_bytes);
        scratch_bytes_ = std::max(scratch_bytes_, backend.scratch_bytes - backend.rasteriser_bytes);
        resident_ = std::max(resident_, backend.resident);
        cells_ = std::max(cells_, stage.world().system().stats().cells_wanted);
        const Result<Gaps> gaps = find_gaps(stage, camera);
        if (!gaps) return gaps.error();
        bare_frames_ += gaps->bare ? 1 : 0;
        thin_frames_ += gaps->too_thin ? 1 : 0;
        return {};
    }

    Report report() const {
        return Report()
            .add("slowest_ticks_ms", zones_of_slowest(zones_))
            .add("frames_with_a_bare_cell", bare_frames_)
            .add("frames_with_a_too_thin_cell", thin_frames_)
            .add("peak_cells", cells_)
            .add("peak_resident", resident_)
            .add("peak_instance_bytes", instance_bytes_)
            .add("peak_cull_scratch_bytes", scratch_bytes_);
    }

private:
    std::vector<ZoneTimes::Milliseconds> zones_;
    std::uint64_t bare_frames_ = 0;
    std::uint64_t thin_frames_ = 0;
    std::uint64_t cells_ = 0;
    std::uint64_t resident_ = 0;
    std::uint64_t instance_bytes_ = 0;
    std::uint64_t scratch_bytes_ = 0;
};

Result<Report> fly_with(const BenchOptions& options, const char* name,
                        const std::function<void(ViewerSettings&)>& change) {
    constexpr double metres_a_frame = 0.5;
    PartProgress progress(options, name);
    const auto created = GpuScene::create(options);
    if (!created) return created.error();
    GpuScene& scene = **created;
    Stage& stage = scene.stage();
    Camera camera = scene.start();
    if (Status settled = scene.settle(camera, change); !settled) return settled.error();
    const Result<gl::BackendStats> before = scene.rest(camera);
    if (!before) return before.error();

    const std::uint64_t frames = scene.length(3600, 60);
    const std::uint64_t builds_before = stage.world().system().stats().builds;
    FlightLog log;
    scene.zones().take();
    PacedFrames paced(scene);
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        progress.reach(frame, frames);
        camera = scene.on_foot(camera, metres_a_frame);
        Status status = paced.run(camera);
        if (status) status = log.add_frame(scene, camera);
        if (!status) return status.error();
    }
    if (Status finished = stage.grass().finish(); !finished) return finished.error();
    const double scatter_ms = stage.grass().stats().total_scatter_ms - before->total_scatter_ms;
    return scene.report()
        .add("seconds", paced.seconds())
        .add("metres", metres_a_frame * static_cast<double>(frames))
        .add("cells_built", stage.world().system().stats().builds - builds_before)
        .add("gpu_scatter_mean_ms", scatter_ms / static_cast<double>(frames))
        .append(paced.report())
        .append(log.report());
}

}  // namespace

Result<Report> bench_fly(const BenchOptions& options) {
    Result<Report> plain = fly_with(options, "as it is", {});
    if (!plain) return plain;
    const Result<Report> further =
        fly_with(options, "four times as far", [](ViewerSettings& set) { set.grass.cull_scale *= 4; });
    if (!further) return further.error();
    const Result<Report> scoped =
        fly_with(options, "through the scope", [](ViewerSettings& set) { set.view.scope = true; });
    if (!scoped) return scoped.error();
    return plain->add("four_times_as_far", *further).add("through_the_scope", *scoped);
}

}  // namespace sward::viewer
