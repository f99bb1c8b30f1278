#include "bench/split_terrain.hpp"

#include <utility>

#include "bench/must.hpp"

namespace sward::viewer {

void SplitTerrain::load_around(const Vec3d& view) {
    constexpr double split_within = 40;  // metres
    const io::TerrainLayout& layout = ground_.terrain.layout();
    const ChunkDistances reach = chunk_distances(system_.types(), system_.settings(), layout);
    const auto distance_of = [&](io::ChunkKey tile) { return distance_to(chunk_rect(layout, tile), {&view, 1}); };
    std::erase_if(tiles_, [&](const auto& tile) {
        const bool is_far = distance_of(tile.first) > reach.keep;
        if (is_far) remove(tile.second);
        return is_far;
    });
    for (const io::ChunkKey tile : chunks_within(ground_.terrain, {&view, 1}, reach.load)) {
        const std::int32_t per_side = distance_of(tile) < split_within ? 2 : 1;
        if (std::cmp_not_equal(tiles_[tile].size(), per_side * per_side)) divide(tile, per_side);
    }
}

void SplitTerrain::divide(io::ChunkKey tile, std::int32_t per_side) {
    Chunks& chunks = tiles_[tile];
    std::vector<ChunkId> old_chunks;
    for (const Chunk& chunk : std::exchange(chunks, {})) old_chunks.push_back(chunk.id);
    std::vector<NewChunk> new_chunks;
    const std::uint32_t quads = chunk_quads(ground_.terrain.layout()) / per_side;
    for (std::int32_t i = 0; i < per_side * per_side; ++i) {
        const io::ChunkKey key{tile.x * per_side + i % per_side, tile.z * per_side + i / per_side};
        chunks.push_back({ChunkId{++last_id_}, key, quads});
        new_chunks.push_back({chunks.back().id, must(ground_.terrain.chunk(key, quads, ground_.edits))});
    }
    if (old_chunks.empty()) {
        for (const NewChunk& chunk : new_chunks) must(system_.add_chunk(chunk.id, chunk.surface));
    } else {
        must(system_.replace_chunks(old_chunks, new_chunks));
        ++replacements_;
    }
}

void SplitTerrain::dab(const Brush& brush, Vec2d centre) {
    const std::optional<Rect> changed = viewer::dab(ground_, brush, centre, 1.0 / 60);
    if (!changed) return;
    for (const io::ChunkKey key : chunks_over(ground_.terrain, *changed)) {
        const auto tile = tiles_.find(key);
        if (tile == tiles_.end()) continue;
        for (const Chunk& chunk : tile->second)
            must(system_.set_surface(chunk.id, must(ground_.terrain.chunk(chunk.key, chunk.quads, ground_.edits)),
                                     changed));
    }
}

void SplitTerrain::clear() {
    for (const auto& [key, chunks] : std::exchange(tiles_, {})) remove(chunks);
    ground_.edits = {};
}

void SplitTerrain::remove(const Chunks& chunks) {
    for (const Chunk& chunk : chunks) must(system_.remove_chunk(chunk.id));
}

}  // namespace sward::viewer
