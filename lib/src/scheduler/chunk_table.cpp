#include "scheduler/chunk_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sward::detail {
namespace {

double side_of(std::size_t level) { return static_cast<double>(std::uint64_t{1} << level); }

std::size_t level_of(const Rect& rect) {
    const double extent = std::max(rect.max.x - rect.min.x, rect.max.z - rect.min.z);
    std::size_t level = 0;
    while (side_of(level) < extent) ++level;
    return level;
}

Cell square_at(Vec2d point, std::size_t level) {
    const auto index = [level](double coordinate) {
        constexpr double beyond_any_chunk = 8 * limits::max_coordinate;
        const double inside = std::clamp(coordinate, -beyond_any_chunk, beyond_any_chunk);
        return static_cast<std::int32_t>(std::floor(inside / side_of(level)));
    };
    return {index(point.x), index(point.z)};
}

std::uint64_t key_of(Cell square) {
    return std::uint64_t{static_cast<std::uint32_t>(square.x)} << 32 | static_cast<std::uint32_t>(square.z);
}

template <class Map>
void erase_entry(Map& map, const typename Map::key_type& key, const Chunk* chunk) {
    const auto [first, last] = map.equal_range(key);
    map.erase(std::find_if(first, last, [chunk](const auto& entry) { return entry.second == chunk; }));
}

}  // namespace

Chunk* ChunkTable::find(ChunkId id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
}

Chunk* ChunkTable::holding(Vec2d point) const {
    for (std::size_t level = 0; level < levels; ++level) {
        if (by_place_[level].empty()) continue;
        const Cell own = square_at(point, level);
        for (const Cell square : {own, Cell{own.x - 1, own.z}, Cell{own.x, own.z - 1}, Cell{own.x - 1, own.z - 1}}) {
            for (auto [entry, end] = by_place_[level].equal_range(key_of(square)); entry != end; ++entry) {
                if (entry->second->rect.contains(point)) return entry->second;
            }
        }
    }
    return nullptr;
}

void ChunkTable::overlapping(const Rect& rect, std::vector<Chunk*>& found,
                             const std::function<bool(const Rect&)>& filter) const {
    found.clear();
    const auto passes = [&](const Rect& chunk) { return chunk.overlaps(rect) && (!filter || filter(chunk)); };
    const auto squares_at = [&rect](std::size_t level) {
        const Cell first = square_at(rect.min, level);
        const Cell last = square_at(rect.max, level);
        return CellRange{{first.x - 1, first.z - 1}, {last.x + 1, last.z + 1}};
    };
    std::int64_t lookups = 0;
    for (std::size_t level = 0; level < levels; ++level) {
        if (by_place_[level].empty()) continue;
        const CellRange squares = squares_at(level);
        lookups += std::int64_t{squares.max.x - squares.min.x} * (squares.max.z - squares.min.z);
    }
    constexpr std::int64_t rects_per_lookup = 8;
    if (lookups * rects_per_lookup > std::ssize(rects_)) {
        for (std::size_t row = 0; row < rects_.size(); ++row) {
            if (passes(rects_[row])) found.push_back(chunks_[row].get());
        }
        return;
    }
    for (std::size_t level = 0; level < levels; ++level) {
        if (by_place_[level].empty()) continue;
        for_each_cell(squares_at(level), [&](Cell square) {
            for (auto [entry, end] = by_place_[level].equal_range(key_of(square)); entry != end; ++entry) {
                if (passes(entry->second->rect)) found.push_back(entry->second);
            }
        });
    }
}

std::vector<Chunk*> ChunkTable::overlapping(const Rect& rect) const {
    std::vector<Chunk*> found;
    overlapping(rect, found);
    std::sort(found.begin(), found.end(), [](const Chunk* a, const Chunk* b) { return a->id < b->id; });
    return found;
}

Chunk& ChunkTable::add(std::unique_ptr<Chunk> chunk) {
    reserve_extra(rects_, 1);
    reserve_extra(chunks_, 1);
    const std::size_t level = level_of(chunk->rect);
    const auto named = by_id_.emplace(chunk->id, chunk.get());
    try {
        by_place_[level].emplace(key_of(square_at(chunk->rect.min, level)), chunk.get());
    } catch (...) {
        by_id_.erase(named);
        throw;
    }
    chunk->row_ = rects_.size();
    rects_.push_back(chunk->rect);
    return *chunks_.emplace_back(std::move(chunk));
}

void ChunkTable::remove(Chunk& chunk) noexcept {
    const std::size_t level = level_of(chunk.rect);
    erase_entry(by_id_, chunk.id, &chunk);
    erase_entry(by_place_[level], key_of(square_at(chunk.rect.min, level)), &chunk);
    const std::size_t row = chunk.row_;
    rects_[row] = rects_.back();
    std::swap(chunks_[row], chunks_.back());
    chunks_[row]->row_ = row;
    rects_.pop_back();
    chunks_.pop_back();
}

}  // namespace sward::detail
