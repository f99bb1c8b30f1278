#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

#include "ground/exclusion_index.hpp"
#include "scheduler/support.hpp"
#include "sward/renderer.hpp"
#include "sward/surface.hpp"

namespace sward::detail {

/// What a chunk's grass grows on: one surface, and the exclusions that lay over it then. Workers share it.
struct Ground {
    ChunkId chunk{};
    Revision revision{};
    std::shared_ptr<const Surface> surface;
    Range heights;  // never empty
    ExclusionIndex exclusions;
};

using GroundPtr = std::shared_ptr<const Ground>;

/// A resident chunk. Each part of the scheduler keeps for itself what else it knows of one.
class Chunk {
public:
    Chunk(std::shared_ptr<Ground> ground, const Rect& rect, const Grid& grid, Batch batch)
        : id(ground->chunk),
          rect(rect),
          cells(cells_in(grid, rect)),
          added(batch),
          shown_(ground),
          newest_(std::move(ground)) {}

    const ChunkId id;
    const Rect rect;
    const CellRange cells;
    const Batch added;

    /// Every patch of the chunk is what this ground grows.
    const GroundPtr& shown() const { return shown_; }
    GroundPtr shown_for_worker() const {
        const std::lock_guard lock(mutex_);
        return shown_;
    }
    /// Returns the ground that was shown.
    GroundPtr show(GroundPtr ground) noexcept {
        const std::lock_guard lock(mutex_);
        return std::exchange(shown_, std::move(ground));
    }

    const Ground& newest() const { return *newest_; }
    /// A ground to change: the newest if it is of this batch, since no tick has seen it, or else a copy.
    std::shared_ptr<Ground> draft(Batch batch) const {
        return batch == edited_ ? newest_ : std::make_shared<Ground>(*newest_);
    }
    void set_newest(std::shared_ptr<Ground> ground, Batch batch) noexcept {
        newest_ = std::move(ground);
        edited_ = batch;
    }

private:
    friend class ChunkTable;

    mutable std::mutex mutex_;
    GroundPtr shown_;
    std::shared_ptr<Ground> newest_;
    Batch edited_ = -1;
    std::size_t row_ = 0;
};

}  // namespace sward::detail
