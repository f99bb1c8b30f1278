#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "bench/host.hpp"
#include "bench/scenarios.hpp"
#include "bench/timing.hpp"
#include "world/brush.hpp"

namespace sward::viewer {
namespace {

/// One tick of a drag. All are made beforehand, since a host that was slow to make them would give the workers more
/// time.
struct Dab {
    Vec3d view;
    Rect changed;
    ChunkSurfaces surfaces;
};

struct Drag {
    Settings settings;
    ChunkSurfaces chunks;  // before it
    std::vector<Dab> dabs;
};

/// A straight drag, with the view over the brush so that every variety is in range of it.
Result<Drag> make_drag(const DefaultWorld& world, const Settings& settings, Vec2d from, Vec2d to, double radius,
                       std::uint64_t ticks) {
    const auto along = [&](double share) {
        return Vec2d{std::lerp(from.x, to.x, share), std::lerp(from.z, to.z, share)};
    };
    const Vec3d stops[] = {world.eye_over(from), world.eye_over(along(0.5)), world.eye_over(to)};
    Result<ChunkSurfaces> chunks = world.chunks_around(stops, settings);
    if (!chunks) return chunks.error();

    Drag drag{settings, *chunks};
    Ground ground = world.ground;
    for (std::uint64_t tick = 0; tick < ticks; ++tick) {
        const Vec2d at = along(static_cast<double>(tick) / static_cast<double>(ticks));
        const std::optional<Rect> changed = dab(ground, {.radius = radius, .strength = 0.5 / radius}, at, 1.0 / 60);
        if (!changed) return Error{"the brush changed nothing", ErrorKind::failed};
        Dab& step = drag.dabs.emplace_back(Dab{world.eye_over(at), *changed});
        for (const io::ChunkKey key : chunks_over(ground.terrain, *changed)) {
            if (!chunks->contains(key)) continue;
            const auto surface = ground.terrain.chunk(key, chunk_quads(ground.terrain.layout()), ground.edits);
            if (!surface) return surface.error();
            step.surfaces[key] = *surface;
        }
    }
    return drag;
}

using Revisions = std::vector<std::pair<ChunkId, Revision>>;

Result<Revisions> apply(System& system, const Dab& step) {
    if (const Status moved = system.set_view({.position = step.view}); !moved) return moved.error();
    Revisions revisions;
    for (const auto& [key, surface] : step.surfaces) {
        const Result<Revision> revision = system.set_surface(id_of(key), surface, step.changed);
        if (!revision) return revision.error();
        revisions.emplace_back(id_of(key), *revision);
    }
    return revisions;
}

struct DragResult {
    double on_time = 1;
    Series ticks;
    Report report;
};

/// A revision is on time if all of its chunks show it, and no other, on the tick that the terrain does.
Result<DragResult> follow(const DefaultWorld& world, const Drag& drag, const Settings& settings, PatchContent content,
                          double rate) {
    Result<System> system = world.grow(drag.chunks, drag.dabs.front().view, content, settings);
    if (!system) return system.error();
    const Stats& stats = system->stats();
    const std::uint64_t builds_before = stats.builds;
    const auto lag = static_cast<std::size_t>(std::max(settings.show_delay_ticks, 1) - 1);
    const auto is_shown = [&](const auto& entry) {
        const Result<ChunkStatus> status = system->chunk_status(entry.first);
        return status && status->shown == entry.second;
    };

    DragResult followed;
    std::vector<Revisions> given;
    double on_time = 0;
    Pacer pacer(rate);
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t tick = 0; tick < drag.dabs.size() + lag; ++tick) {
        pacer.wait();
        if (tick < drag.dabs.size()) {
            Result<Revisions> revisions = apply(*system, drag.dabs[tick]);
            if (!revisions) return revisions.error();
            given.push_back(*std::move(revisions));
        }
        if (const Status ticked = system->tick(); !ticked) return ticked.error();
        followed.ticks.add(stats.tick_ms);
        if (tick >= lag && std::ranges::all_of(given[tick - lag], is_shown)) ++on_time;
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    const auto dabs = static_cast<double>(drag.dabs.size());
    followed.on_time = on_time / dabs;
    followed.report.add("on_time_fraction", followed.on_time)
        .add("tick_p50_ms", followed.ticks.median())
        .add("tick_p99_ms", followed.ticks.percentile(0.99))
        .add("worst_latency_ticks", stats.worst_edit_latency_ticks)
        .add("ticks_per_s", static_cast<double>(drag.dabs.size() + lag) / taken.count())
        .add("builds_per_tick", static_cast<double>(stats.builds - builds_before) / dabs)
        .add("cells_wanted", stats.cells_wanted);
    return followed;
}

struct Followed {
    double worst_on_time = 1;
    Report report;
};

/// Both kinds of patch at both rates, headed by the worst of each figure.
Result<Followed> follow_every_way(const DefaultWorld& world, const Result<Drag>& drag, PartProgress& progress,
                                  std::optional<double> edit_budget_ms = std::nullopt) {
    if (!drag) return drag.error();
    Settings settings = drag->settings;
    settings.edit_budget_ms = edit_budget_ms.value_or(settings.edit_budget_ms);
    Report cases;
    double on_time = 1;
    double p50 = 0;
    double p99 = 0;
    std::uint64_t done = 0;
    for (const PatchContent content : {PatchContent::tiles, PatchContent::instances}) {
        for (const int rate : {60, 240}) {
            progress.reach(done++, 4);
            Result<DragResult> followed = follow(world, *drag, settings, content, rate);
            if (!followed) return followed.error();
            on_time = std::min(on_time, followed->on_time);
            p50 = std::max(p50, followed->ticks.median());
            p99 = std::max(p99, followed->ticks.percentile(0.99));
            cases.add(name_of(content) + ("_" + std::to_string(rate) + "_hz"), std::move(followed->report));
        }
    }
    return Followed{
        on_time,
        Report().add("on_time_fraction", on_time).add("tick_p50_ms", p50).add("tick_p99_ms", p99).add("cases", cases)};
}

/// One chunk, in which one post goes up and down under the view. It is all on this thread, and the patches are tiles,
/// whose small cost hides least of the scheduler's.
class PostEditor {
public:
    static Result<PostEditor> create(const DefaultWorld& world, std::uint32_t quads) {
        const io::Terrain& terrain = world.ground.terrain;
        const Rect cell = cell_rect(world.description.grid, cell_at(world.description.grid, world.start));
        const Vec2d post{std::round((cell.min.x + cell.max.x) / 2), std::round((cell.min.z + cell.max.z) / 2)};
        const io::ChunkKey key = terrain.chunks_in(square_around(post, 0.01), quads).min;
        Ground raised = world.ground;
        dab(raised, {.radius = 0}, post, 1);
        const Result<HeightfieldDesc> low = terrain.chunk_desc(key, quads, world.ground.edits);
        const Result<HeightfieldDesc> high = terrain.chunk_desc(key, quads, raised.edits);
        if (!low || !high) return low ? high.error() : low.error();
        const Result<ChunkSurface> surface = Heightfield::create(*low);
        if (!surface) return surface.error();

        Settings settings = world.settings;
        settings.edit_budget_ms = std::numeric_limits<double>::infinity();
        Result<System> system = System::create({.grid = world.description.grid,
                                                .types = world.description.types,
                                                .settings = settings,
                                                .renderer = std::make_shared<NullRenderer>(PatchContent::tiles)});
        if (!system) return system.error();
        Status status = add_chunks(*system, {{{}, *surface}});
        if (status) status = system->set_view({.position = world.eye_over(post)});
        if (status) status = require_settled(system->settle());
        if (!status) return status.error();
        return PostEditor{*std::move(system), *surface, *low, *high, square_around(post, 1)};
    }

    /// From the host's arrays to the commit.
    Status edit() {
        std::swap(present, next);
        Result<ChunkSurface> edited = surface->edited(present, changed);
        if (!edited) return edited.error();
        surface = *std::move(edited);
        if (const auto revision = system.set_surface(id_of({}), surface, changed); !revision) return revision.error();
        Status status = system.tick();
        while (status && system.stats().chunks_edited > 0) status = system.tick();
        return status;
    }

    System system;
    ChunkSurface surface;
    HeightfieldDesc present;
    HeightfieldDesc next;
    Rect changed;
    Series microseconds;
};

Result<Report> edit_one_post(const DefaultWorld& world, std::uint64_t rounds) {
    std::vector<PostEditor> editors;
    for (const std::uint32_t quads : {64U, 256U, 816U}) {
        Result<PostEditor> editor = PostEditor::create(world, quads);
        if (!editor) return editor.error();
        editors.push_back(*std::move(editor));
    }
    for (std::uint64_t round = 0; round < rounds; ++round) {
        for (PostEditor& editor : editors) {
            Status status;
            editor.microseconds.add(1000 * milliseconds_of([&] { status = editor.edit(); }));
            if (!status) return status.error();
        }
    }
    Report report;
    report.add("ratio", editors[1].microseconds.median() / editors[0].microseconds.median())
        .add("ten_times_ratio", editors[2].microseconds.median() / editors[0].microseconds.median());
    for (const PostEditor& editor : editors) {
        report.add("us_in_" + std::to_string(editor.present.posts.x) + "_posts", editor.microseconds.median());
    }
    return report;
}

}  // namespace

Result<Report> bench_edit(const BenchOptions& options) {
    const Result<DefaultWorld> world = DefaultWorld::open(options);
    if (!world) return world.error();
    const std::uint64_t ticks = options.length.value_or(600);
    const io::Terrain& terrain = world->ground.terrain;
    const Rect home = chunk_rect(terrain.layout(), chunks_over(terrain, square_around(world->start, 0.01)).front());
    const double side = home.max.x - home.min.x;
    const auto diagonal = [&](double chunks) { return Vec2d{home.min.x + chunks * side, home.min.z + chunks * side}; };
    const auto over_corners = [&](const Settings& settings) {
        return make_drag(*world, settings, diagonal(-1.2), diagonal(1.2), 8, ticks);
    };

    Settings wider = world->settings;
    wider.cull_scale *= std::sqrt(10.0);
    wider.memory_budget_mb *= 10;
    const auto nine_chunks = [&] {
        return make_drag(*world, world->settings, diagonal(0.4), diagonal(0.6), 0.85 * side, ticks);
    };
    const auto corners = [&] { return over_corners(world->settings); };
    struct Part {
        const char* name;
        std::function<Result<Drag>()> make;
        std::optional<double> edit_budget_ms;
    };
    const Part parts[] = {{"over_corners", corners},
                          {"infinite_budget", corners, std::numeric_limits<double>::infinity()},
                          {"nine_chunks", nine_chunks},
                          {"ten_times", [&] { return over_corners(wider); }}};
    Report drags;
    double worst = 1;
    for (const Part& part : parts) {
        PartProgress progress(options, part.name);
        const Result<Followed> followed = follow_every_way(*world, part.make(), progress, part.edit_budget_ms);
        if (!followed) return followed.error();
        worst = std::min(worst, followed->worst_on_time);
        drags.add(part.name, followed->report);
    }
    const Result<Report> one_post = edit_one_post(*world, ticks);
    if (!one_post) return one_post.error();
    const Report scheduler = Report().add("worst_on_time_fraction", worst).append(drags).add("one_post", *one_post);
    const Result<Report> viewer = or_skipped(bench_edit_frames(options));
    if (!viewer) return viewer.error();
    return Report().add("viewer", *viewer).add("drawing_nothing", scheduler);
}

}  // namespace sward::viewer
