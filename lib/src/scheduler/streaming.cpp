#include "scheduler/streaming.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace sward::detail {
namespace {

// In a chunk wider than this many cells, grass is kept only within half as many of a view, whatever its cull distance.
constexpr std::int32_t most_cells_across = 1024;

JobPtr make_job(const State& state) {
    return std::allocate_shared<Job>(std::pmr::polymorphic_allocator<Job>(state.memory));
}

Page& page_at(State& state, Chunk& chunk, Cell place) {
    return chunk.pages
        .try_emplace(place, chunk.cells_of(place), state.grid, chunk.rect, state.plan->recipes.size(), state.memory)
        .first->second;
}

void add_site(State& state, Chunk& chunk, Page& page, std::size_t variety, std::size_t index) {
    Page::Lane& lane = page.lanes[variety];
    lane.sites.resize(page.boxes.size());
    lane.sites[index] =
        make_owned<Site>(state.memory, state.census, chunk, page.boxes[index], cell_in(page.cells, index), variety);
    lane.wanted |= bit(index);
    Site& site = *lane.sites[index];
    // While some grass goes without, the budget decides whether this is nearer.
    if (state.census.denied > 0) {
        site.set_denied(true);
    } else {
        request(state, site);
    }
}

/// Whether a part of a chunk could hold a cell within the guard, judged without asking the surface.
bool in_reach(const State& state, const Chunk& chunk, const Rect& rect, double guard) {
    return distance_squared(state.eyes, {rect, chunk.shown->heights}) <= guard;
}

void add_pages_in_reach(State& state, Chunk& chunk, double guard) {
    const CellRange all = chunk.pages_of(chunk.cells);
    const bool every_page = std::ssize(chunk.pages) == std::int64_t{all.max.x} * all.max.z;
    if (every_page || !in_reach(state, chunk, chunk.rect, guard)) return;

    const auto add = [&](Cell place) {
        if (chunk.pages.contains(place)) return;
        const CellRange cells = chunk.cells_of(place);
        const Rect rect =
            enclosing(cell_rect(state.grid, cells.min), cell_rect(state.grid, {cells.max.x - 1, cells.max.z - 1}));
        if (in_reach(state, chunk, common(rect, chunk.rect), guard)) page_at(state, chunk, place);
    };
    const bool vast = std::max(all.max.x, all.max.z) * page_side > most_cells_across;
    if (guard == unlimited && !vast) return for_each_cell(all, add);
    for (const Eye& eye : state.eyes) {
        double radius = std::sqrt(guard) * eye.scale + edge_tolerance;
        if (vast) radius = std::min(radius, state.grid.cell_size * most_cells_across / 2);
        const Vec2d centre{eye.position.x, eye.position.z};
        const Rect reach = grown({centre, centre}, radius);
        if (!reach.overlaps(chunk.rect)) continue;
        for_each_cell(chunk.pages_of(cells_in(state.grid, common(reach, chunk.rect))), add);
    }
}

using VarietySet = std::array<bool, limits::max_varieties>;

void walk_page(State& state, Chunk& chunk, Page& page, VarietySet& walked) {
    page.measure(*chunk.shown);
    if (state.settings.gate && !state.bands_jumped && state.travel < page.calm_until) return;
    double calm_for = unlimited;
    const double nearest = distance_squared(state.eyes, page.box);
    std::array<double, page_side * page_side> distances;  // NOLINT(*-member-init): filled when first needed
    bool have_distances = false;

    for (std::size_t variety = 0; variety < page.lanes.size(); ++variety) {
        Page::Lane& lane = page.lanes[variety];
        const Band& band = state.plan->bands[variety];
        if (state.settings.gate && lane.wanted == 0 && nearest > band.guard) {
            calm_for = std::min(calm_for, std::sqrt(nearest) - std::sqrt(band.guard));
            continue;
        }
        if (state.settings.gate && !std::exchange(walked[variety], true)) ++state.stats.varieties_walked;
        if (band.guard == unlimited && lane.wanted == page.all) continue;
        if (!std::exchange(have_distances, true)) {
            std::transform(page.boxes.begin(), page.boxes.end(), distances.begin(),
                           [&](const Box& box) { return distance_squared(state.eyes, box); });
        }
        const std::uint64_t now = wanted({distances.data(), page.boxes.size()}, lane.wanted, band);
        for_each_bit(lane.wanted & ~now, [&](std::size_t index) { lane.sites[index].reset(); });
        lane.wanted &= now;
        for_each_bit(now & ~lane.wanted, [&](std::size_t index) { add_site(state, chunk, page, variety, index); });
        calm_for = std::min(calm_for, leeway({distances.data(), page.boxes.size()}, now, band));
    }
    page.calm_until = state.travel + calm_for - edge_tolerance;
}

void walk_chunk(State& state, Chunk& chunk) {
    const Plan& plan = *state.plan;
    ++state.stats.chunks_visited;
    if (state.settings.gate) {
        add_pages_in_reach(state, chunk, plan.widest_guard);
    } else {
        state.stats.varieties_walked += plan.bands.size();
        for (const Band& band : plan.bands) add_pages_in_reach(state, chunk, band.guard);
    }
    VarietySet walked{};
    for (auto entry = chunk.pages.begin(); entry != chunk.pages.end();) {
        Page& page = entry->second;
        walk_page(state, chunk, page, walked);
        const bool keep = in_reach(state, chunk, page.box.rect, plan.widest_guard) || page.has_sites();
        entry = keep ? std::next(entry) : chunk.pages.erase(entry);
    }
    state.chunks.update_row(chunk);
}

/// The first row from `row` on that has pages or is within the guard of a view.
std::size_t next_through_gate(std::span<const ChunkTable::Row> rows, std::size_t row, std::span<const Eye> eyes,
                              double guard) {
    if (eyes.size() == 1) {
        const Eye eye = eyes.front();  // the usual case, with the view in registers
        while (row < rows.size() && !rows[row].has_pages &&
               distance_squared(eye.position, rows[row].box) * eye.weight > guard) {
            ++row;
        }
        return row;
    }
    while (row < rows.size() && !rows[row].has_pages && distance_squared(eyes, rows[row].box) > guard) ++row;
    return row;
}

void aim(const State& state, Job& job) {
    const Site& site = *job.site;
    job.ground = site.chunk.shown;
    job.recipe = state.plan->recipes[site.variety];
    job.cell = site.cell;
    job.age = site.recipe() ? site.recipe()->serial : 0;
    job.distance = distance_squared(state.eyes, site.box);
}

}  // namespace

void update_wanted(State& state) {
    const ProfilerZone zone(state.profiler.get(), "sward.wanted");
    if (state.bands_jumped) state.travel = 0;
    const std::span<const ChunkTable::Row> rows = state.chunks.rows();
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (state.settings.gate) row = next_through_gate(rows, row, state.eyes, state.plan->widest_guard);
        if (row < rows.size()) walk_chunk(state, state.chunks[row]);
    }
}

void want(State& state, Chunk& chunk, Cell cell, std::size_t variety) {
    if (chunk.site_at(cell, variety)) return;
    Page& page = page_at(state, chunk, chunk.page_of(cell));
    state.chunks.update_row(chunk);
    page.measure(*chunk.shown);
    page.calm_until = 0;
    add_site(state, chunk, page, variety, index_in(page.cells, cell));
}

void request(State& state, Site& site) { site.attach(state.requested.emplace_back(make_job(state))); }

void retry(State& state, Site& site, const Error& error) {
    state.note_failure("chunk " + id_text(site.chunk.id) + ", cell (" + std::to_string(site.cell.x) + ", " +
                           std::to_string(site.cell.z) + "), " + state.plan->recipes[site.variety]->name,
                       error);
    site.set_failures(site.failures() + 1);
    site.attach(state.retries.emplace_back(make_job(state)));
    site.job()->not_before = state.after_back_off(site.failures());
}

void dispatch(State& state) {
    if (state.queue_outdated || state.census.jobs_cancelled) {
        state.queue->revise([&state](Job& job) { aim(state, job); });
        state.queue_outdated = false;
        state.census.jobs_cancelled = false;
    }

    make_room(state.requested, state.retries.size());
    std::erase_if(state.retries, [&state](const JobPtr& job) {
        if (!job->site) return true;
        if (job->not_before > state.tick || job->site->failures() >= state.max_attempts) return false;
        state.requested.push_back(job);
        return true;
    });

    std::erase_if(state.requested, [](const JobPtr& job) { return !job->site; });
    for (const JobPtr& job : state.requested) {
        aim(state, *job);
        job->stage = Job::Stage::submitted;
    }
    state.queue->submit(state.requested);
}

}  // namespace sward::detail
