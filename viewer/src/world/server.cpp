#include "world/server.hpp"

#include <sward/canopy.hpp>

namespace sward::viewer {

Result<System> serve(const io::WorldDescription& description, const Ground& ground, const Shape& resident) {
    const Result<Area> area = Area::create(resident);
    if (!area) return area.error();
    Result<System> system = System::create({.grid = description.grid, .types = description.types});
    if (!system) return system;
    for (std::size_t i = 0; i < description.appearances.size(); ++i) {
        if (const Status set = system->canopy().set_look(LookHandle{i}, description.appearances[i].look); !set)
            return set.error();
    }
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
