#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <sward/system.hpp>

#include "world/brush.hpp"
#include "world/residency.hpp"

namespace sward::viewer {

/// A host's terrain with two levels of detail: near the view, each tile is four chunks. Its calls throw `Refused`.
class SplitTerrain {
public:
    /// The system must outlive it.
    SplitTerrain(System& system, Ground ground) : system_(system), ground_(std::move(ground)) {}

    const Ground& ground() const { return ground_; }
    /// How often a tile has been split or merged.
    std::uint64_t replacements() const { return replacements_; }

    /// Adds, splits, merges and removes tiles.
    void load_around(const Vec3d& view);
    void dab(const Brush& brush, Vec2d centre);
    /// Removes every tile, and forgets the edits.
    void clear();

private:
    struct Chunk {
        ChunkId id{};
        io::ChunkKey key;
        std::uint32_t quads = 0;
    };
    using Chunks = std::vector<Chunk>;

    /// Gives a tile one chunk, or four, in place of those that it has.
    void divide(io::ChunkKey tile, std::int32_t per_side);
    void remove(const Chunks& chunks);

    System& system_;
    Ground ground_;
    std::map<io::ChunkKey, Chunks> tiles_;
    std::uint64_t last_id_ = 0;
    std::uint64_t replacements_ = 0;
};

}  // namespace sward::viewer
