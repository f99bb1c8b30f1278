#include "world/server.hpp"

#include <algorithm>

#include <sward/canopy.hpp>

#include "world/marked_grass.hpp"

namespace sward::viewer {

bool same_look(const Look& a, const Look& b) {
    return a.mesh == b.mesh && a.blade_texture == b.blade_texture &&
           std::ranges::all_of(look_fields(), [&](const Field<Look>& field) {
               return std::visit([&](auto member) { return a.*member == b.*member; }, field.member);
           });
}

Status set_canopy_looks(const io::WorldDescription& description, System& system,
                        std::span<const io::Appearance> before) {
    for (std::size_t i = 0; i < description.appearances.size(); ++i) {
        const Look& look = description.appearances[i].look;
        if (i < before.size() && same_look(look, before[i].look)) continue;
        if (Status set = system.canopy().set_look(LookHandle{i}, look); !set) return set;
    }
    return system.canopy().set_season(description.season);
}

Result<System> serve(const io::WorldDescription& description, const Ground& ground, const Shape& resident) {
    const Result<Area> area = Area::create(resident);
    if (!area) return area.error();
    Result<System> system = System::create({.grid = description.grid, .types = description.types});
    if (!system) return system;
    if (const Status set = set_canopy_looks(description, *system); !set) return set.error();
    if (const Status set = system->condition().set_limits(condition_limits); !set) return set.error();
    const auto [low, high] = area->bounds();
    constexpr double margin = 2;  // a query reads the condition a little way around itself
    const Rect asked{{low.x - margin, low.z - margin}, {high.x + margin, high.z + margin}};
    if (const Status made = io::apply_condition(description.condition, system->condition(), asked); !made)
        return made.error();
    for (std::size_t i = 0; i < description.exclusions.size(); ++i) {
        if (const Status set = system->set_exclusion(ExclusionId{i}, description.exclusions[i]); !set)
            return set.error();
    }
    const io::TerrainLayout& layout = ground.terrain.layout();
    std::uint64_t count = 0;
    for (const io::ChunkKey key : chunks_over(ground.terrain, area->bounds())) {
        if (!area->touches(chunk_rect(layout, key))) continue;
        const auto chunk = ground.terrain.chunk(key, chunk_quads(layout), ground.edits);
        if (!chunk) return chunk.error();
        if (const auto added = system->add_chunk(ChunkId{++count}, *chunk); !added) return added.error();
    }
    return system;
}

}  // namespace sward::viewer
