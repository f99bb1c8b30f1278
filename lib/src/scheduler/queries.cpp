#include "scheduler/queries.hpp"

#include <algorithm>
#include <utility>

#include "ground/lattice.hpp"
#include "scatter/area_plants.hpp"
#include "scheduler/plan.hpp"
#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

/// The varieties that a query asks about.
Result<Plan> query_plan(const Grid& grid, std::span<const GrassType> types, const QueryOptions& options) {
    if (const Status names = check_type_names(types, options.types); !names) return names.error();
    if (options.quality < 0 || options.quality >= quality_levels) {
        return Error{"quality: " + std::to_string(options.quality) + " is not 0 to 3"};
    }
    if (!(options.density_scale >= 0)) return Error{"density_scale: is negative or not a number"};

    const Settings settings{.density_scale = options.density_scale, .quality = options.quality};
    Plan plan = make_plan(grid, types, settings, PatchContent::instances, {});
    std::erase_if(plan.recipes, [&options](const auto& recipe) {
        return !options.types.empty() &&
               std::find(options.types.begin(), options.types.end(), recipe->type) == options.types.end();
    });
    return plan;
}

/// The ground that answers for a point, and where on it to ask.
struct Probe {
    const Ground* ground = nullptr;
    Vec2d point;
};

Probe probe_at(const Terrain& terrain, Vec2d point) {
    const auto near = terrain.chunks().overlapping(grown({point, point}, edge_tolerance));
    if (near.empty()) return {nullptr, point};
    const Ground* on_edge = nullptr;
    Rect together = near.front()->rect;
    for (const Chunk* chunk : near) {
        if (chunk->rect.contains(point)) return {&chunk->newest(), point};
        if (covers(chunk->rect, point)) on_edge = &chunk->newest();
        together = enclosing(together, chunk->rect);
    }
    if (on_edge != nullptr || !together.contains(point)) return {on_edge, point};
    // It lies between chunks that count as touching, as those of a host whose origins are floats may.
    const Rect inside = grown(near.front()->rect, -lattice_grain);
    return {&near.front()->newest(),
            {std::min(std::max(point.x, inside.min.x), inside.max.x),
             std::min(std::max(point.z, inside.min.z), inside.max.z)}};
}

}  // namespace

Result<std::vector<Plant>> plants_in(const Terrain& terrain, std::span<const GrassType> types, const Shape& shape,
                                     const QueryOptions& options) {
    const Result<Area> area = Area::create(shape);
    if (!area) return area.error();
    const Result<Plan> plan = query_plan(terrain.grid(), types, options);
    if (!plan) return plan.error();

    AreaPlants found(*area);
    for (const Chunk* chunk : terrain.chunks().overlapping(grown(area->bounds(), edge_tolerance))) {
        const Ground& ground = chunk->newest();
        for (const Cell cell : cells_under(*area, terrain.grid(), chunk->rect)) {
            const Rect rect = common(cell_rect(terrain.grid(), cell), grown(area->bounds(), edge_tolerance));
            for (const RecipePtr& recipe : plan->recipes) {
                const std::vector<Area> areas = ground.exclusions.areas(recipe->type, rect);
                found.add(recipe->placement, *ground.surface, cell,
                          {.density_scale = recipe->density_scale, .exclusions = areas});
            }
        }
    }
    return found.plants();
}

Result<Cover> cover_at(const Terrain& terrain, std::span<const GrassType> types, Vec2d point,
                       const QueryOptions& options) {
    if (!is_finite(point.x) || !is_finite(point.z)) return Error{"point: is not finite"};
    const Result<Plan> plan = query_plan(terrain.grid(), types, options);
    if (!plan) return plan.error();

    const auto [ground, probed] = probe_at(terrain, point);
    const Rect around = grown({probed, probed}, edge_tolerance);
    Cover cover;
    for (const auto& recipe : plan->recipes) {
        Density density{.refusal = Refusal::no_surface};
        if (ground) {
            const std::vector<Area> areas = ground->exclusions.areas(recipe->type, around);
            density = density_at(recipe->placement, *ground->surface, probed,
                                 {.density_scale = recipe->density_scale, .exclusions = areas});
        }
        cover.per_square_metre += density.per_square_metre;
        cover.varieties.push_back({recipe->placement.variety, density});
    }
    return cover;
}

}  // namespace sward::detail
