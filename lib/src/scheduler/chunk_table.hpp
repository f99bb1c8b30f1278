#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "scheduler/chunk.hpp"

namespace sward::detail {

/// The resident chunks, found by id or by place.
class ChunkTable {
public:
    std::size_t size() const { return chunks_.size(); }
    Chunk& operator[](std::size_t row) const { return *chunks_[row]; }
    Chunk* find(ChunkId id) const;
    /// Null if no chunk's rectangle holds the point.
    Chunk* holding(Vec2d point) const;
    /// Replaces what `found` holds, in no order. It allocates only if that has to grow. A chunk whose rectangle fails
    /// the filter is passed over without being read.
    void overlapping(const Rect& rect, std::vector<Chunk*>& found,
                     const std::function<bool(const Rect&)>& filter = {}) const;
    /// In order of id.
    std::vector<Chunk*> overlapping(const Rect& rect) const;

    /// If this throws, nothing has changed. An id may be in twice, while one chunk replaces another.
    Chunk& add(std::unique_ptr<Chunk> chunk);
    void remove(Chunk& chunk) noexcept;

private:
    // A chunk is filed by its least corner, in the grid whose squares of 2^level metres are the smallest that hold it.
    static constexpr std::size_t levels = 23;
    using Squares = std::unordered_multimap<std::uint64_t, Chunk*>;

    std::vector<Rect> rects_;  // side by side, for a search that is too wide for the grids
    std::vector<std::unique_ptr<Chunk>> chunks_;
    std::unordered_multimap<ChunkId, Chunk*> by_id_;
    std::array<Squares, levels> by_place_;
};

}  // namespace sward::detail
