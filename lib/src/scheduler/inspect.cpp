#include "scheduler/inspect.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scheduler/residency.hpp"
#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

/// The varieties that a query asks about.
Result<Plan> query_plan(const State& state, const QueryOptions& options) {
    if (const Status names = check_type_names(state, options.types); !names) return names.error();
    if (options.quality < 0 || options.quality >= quality_levels) {
        return Error{"quality: " + std::to_string(options.quality) + " is not 0 to 3"};
    }
    if (!(options.density_scale >= 0)) return Error{"density_scale: is negative or not a number"};

    const Settings settings{.density_scale = options.density_scale, .quality = options.quality};
    Plan plan = make_plan(state.grid, state.types, settings, PatchContent::instances, {});
    std::erase_if(plan.recipes, [&options](const auto& recipe) {
        return !options.types.empty() &&
               std::find(options.types.begin(), options.types.end(), recipe->type) == options.types.end();
    });
    return plan;
}

CellState state_of(const Site& site) {
    if (site.denied()) return CellState::over_budget;
    if (site.failures() > 0) return CellState::failed;
    if (!site.recipe()) return CellState::queued;
    const Chunk& chunk = site.chunk;
    if (chunk.refresh && chunk.refresh->diffed && chunk.refresh->dirt.dirties(*site.recipe(), site.cell)) {
        return CellState::refreshing;
    }
    if (site.stale()) return CellState::rebuilding;
    return site.patch().has_patch() ? CellState::shown : CellState::empty;
}

}  // namespace

Result<std::vector<Plant>> plants_in(const State& state, const Shape& shape, const QueryOptions& options) {
    const Result<Area> area = Area::create(shape);
    if (!area) return area.error();
    const Result<Plan> plan = query_plan(state, options);
    if (!plan) return plan.error();

    const Rect region = grown(area->bounds(), edge_tolerance);
    std::vector<Plant> plants;
    std::vector<Instance> instances;
    const auto add_cell = [&](const Ground& ground, const Recipe& recipe, Cell cell) {
        const std::vector<Area> areas = ground.areas(recipe.type, cell_rect(state.grid, cell));
        instances.clear();
        const ScatterOptions how{.density_scale = recipe.density_scale, .exclusions = areas, .region = region};
        if (scatter(recipe.placement, *ground.surface, cell, instances, how) == 0) return;
        const PatchFrame frame = frame_of(recipe.placement, *ground.surface, cell);
        for (const Instance& instance : instances) {
            const Plant plant = decode(frame, instance);
            if (area->contains({plant.position.x, plant.position.z})) plants.push_back(plant);
        }
    };
    for (const Chunk* chunk : state.chunks.overlapping(region)) {
        for_each_cell(cells_in(state.grid, common(region, chunk->rect)), [&](Cell cell) {
            if (!area->touches(cell_rect(state.grid, cell))) return;
            for (const auto& recipe : plan->recipes) add_cell(chunk->newest(), *recipe, cell);
        });
    }
    // So that the answer doesn't depend on how the ground is cut into chunks.
    std::sort(plants.begin(), plants.end(), [](const Plant& a, const Plant& b) { return a.id < b.id; });
    return plants;
}

Result<Cover> cover_at(const State& state, Vec2d point, const QueryOptions& options) {
    if (!is_finite(point.x) || !is_finite(point.z)) return Error{"point: is not finite"};
    const Result<Plan> plan = query_plan(state, options);
    if (!plan) return plan.error();

    const Rect around = grown({point, point}, edge_tolerance);
    const Ground* ground = nullptr;
    for (const Chunk* chunk : state.chunks.overlapping(around)) {
        if (chunk->rect.contains(point)) ground = &chunk->newest();
    }
    Cover cover;
    for (const auto& recipe : plan->recipes) {
        Density density{.refusal = Refusal::no_surface};
        if (ground) {
            const std::vector<Area> areas = ground->areas(recipe->type, around);
            density = density_at(recipe->placement, *ground->surface, point,
                                 {.density_scale = recipe->density_scale, .exclusions = areas});
        }
        cover.per_square_metre += density.per_square_metre;
        cover.varieties.push_back({recipe->placement.variety, density});
    }
    return cover;
}

Result<ChunkStatus> chunk_status(const State& state, ChunkId id) {
    const Chunk* const chunk = state.chunks.find(id);
    if (!chunk) return not_resident(id);
    if (chunk->added > state.due || chunk->handover) return ChunkStatus{.newest = chunk->newest().revision};
    return ChunkStatus{chunk->newest().revision, chunk->shown->revision, chunk->shown->surface, chunk->edits.empty()};
}

std::vector<CellStatus> cell_statuses(const State& state) {
    std::vector<CellStatus> cells;
    cells.reserve(state.census.wanted);
    state.chunks.for_each_site([&](const Site& site) {
        cells.push_back({site.chunk.id, site.cell, (*state.plan->varieties)[site.variety].id, state_of(site),
                         site.box.rect, site.box.heights, std::sqrt(distance_squared(state.eyes, site.box))});
    });
    return cells;
}

std::vector<LookHandle> look_handles(const State& state) {
    std::vector<LookHandle> looks;
    for (const GrassType& type : state.types) {
        for (const Variety& variety : type.varieties) looks.push_back(variety.look);
    }
    for (const VarietyInfo& variety : *state.plan->varieties) looks.push_back(variety.look);
    std::sort(looks.begin(), looks.end());
    looks.erase(std::unique(looks.begin(), looks.end()), looks.end());
    return looks;
}

}  // namespace sward::detail
