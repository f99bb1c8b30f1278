#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "scheduler/chunk.hpp"

namespace sward::detail {

/// Neighbours' edges may differ by rounding: within this many metres they touch, and don't overlap.
inline constexpr double edge_tolerance = 0.001;

/// The resident chunks, found by id, by place, or all in a row.
class ChunkTable {
public:
    /// All that the gate reads, so that it never touches a chunk that is out of range.
    struct Row {
        Box box;
        bool has_pages = false;
    };

    std::size_t size() const { return chunks_.size(); }
    std::span<const Row> rows() const { return rows_; }
    Chunk& operator[](std::size_t row) const { return *chunks_[row]; }
    Chunk* find(ChunkId id) const;
    /// In order of id.
    std::vector<Chunk*> overlapping(const Rect& rect) const;

    /// If this throws, nothing has changed. An id may be in twice, while one chunk replaces another.
    Chunk& add(std::unique_ptr<Chunk> chunk);
    void remove(Chunk& chunk) noexcept;
    /// Call after a chunk's ground or pages have changed.
    void update_row(const Chunk& chunk) noexcept;

    template <class Visit>
    void for_each_site(Visit&& visit) const {
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            if (rows_[row].has_pages) chunks_[row]->for_each_site(visit);
        }
    }

private:
    // A chunk is filed by its least corner, in the grid whose squares of 2^level metres are the smallest that hold it.
    static constexpr std::size_t levels = 23;
    using Squares = std::unordered_multimap<std::uint64_t, Chunk*>;

    std::vector<Row> rows_;
    std::vector<std::unique_ptr<Chunk>> chunks_;
    std::unordered_multimap<ChunkId, Chunk*> by_id_;
    std::array<Squares, levels> by_place_;
};

}  // namespace sward::detail
