#pragma once

#include <memory>
#include <vector>

#include <sward/executor.hpp>

#include "world/ground.hpp"

namespace sward::viewer {

using ChunkSurface = std::shared_ptr<const Heightfield>;

struct MadeChunk {
    io::ChunkKey key;
    Result<ChunkSurface> surface;
};

/// Makes chunks' surfaces on the executor, in the order asked for. Its tasks may outlive it.
class ChunkMaker {
public:
    ChunkMaker(std::shared_ptr<Executor> executor, std::shared_ptr<const Ground> ground);
    ChunkMaker(const ChunkMaker&) = delete;
    ChunkMaker& operator=(const ChunkMaker&) = delete;
    ~ChunkMaker();

    /// Replaces the list of chunks to make. Those that are being made, or are made and not yet taken, aren't repeated.
    void request(const std::vector<io::ChunkKey>& first_to_last);
    /// From now on `take` gives only surfaces that agree with this revision.
    void set_ground(std::shared_ptr<const Ground> ground, const Rect& changed);

    /// What has been made since the last call. It doesn't wait.
    std::vector<MadeChunk> take();
    /// Works on this thread too until the whole list is made.
    void finish();
    /// Requested and not yet taken.
    std::size_t pending() const;

private:
    struct Shared;

    std::shared_ptr<Executor> executor_;
    std::shared_ptr<Shared> shared_;
};

}  // namespace sward::viewer
