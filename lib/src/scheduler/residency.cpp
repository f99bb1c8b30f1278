#include "scheduler/residency.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scheduler/handover.hpp"
#include "scheduler/refresher.hpp"
#include "scheduler/tick.hpp"
#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

Error chunk_error(ChunkId id, const std::string& cause) { return Error{"chunk " + id_text(id) + ": " + cause}; }

bool is_ordered(const Rect& rect) { return rect.min.x <= rect.max.x && rect.min.z <= rect.max.z; }

Result<Rect> checked_bounds(ChunkId id, const Surface* surface) {
    if (!surface) return chunk_error(id, "the surface is null");
    const Rect rect = surface->bounds();
    if (!(rect.min.x < rect.max.x && rect.min.z < rect.max.z)) {
        return chunk_error(id, "the surface's bounds are empty or not numbers");
    }
    if (std::max({-rect.min.x, -rect.min.z, rect.max.x, rect.max.z}) > limits::max_coordinate) {
        return chunk_error(id, "the surface's bounds are more than 1,000 km from the origin");
    }
    return rect;
}

Result<Range> checked_heights(ChunkId id, const Surface& surface, const Rect& rect) {
    const Range heights = surface.height_range(rect);
    if (is_nan(heights.min) || is_nan(heights.max)) {
        return chunk_error(id, "the surface's height range is not a number");
    }
    return heights.min <= heights.max ? heights : Range{-limits::max_height, limits::max_height};
}

Result<std::unique_ptr<Chunk>> make_chunk(const State& state, const NewChunk& desc, Revision revision) {
    const Result<Rect> rect = checked_bounds(desc.id, desc.surface.get());
    if (!rect) return rect.error();
    const Result<Range> heights = checked_heights(desc.id, *desc.surface, *rect);
    if (!heights) return heights.error();
    Ground ground{.chunk = desc.id, .revision = revision, .surface = desc.surface, .heights = *heights};
    for (const auto& entry : state.exclusions) {
        if (entry.second->area.touches(*rect)) ground.keepouts.push_back(entry.second);
    }
    return std::make_unique<Chunk>(std::make_shared<const Ground>(std::move(ground)), *rect, state.grid, state.tick,
                                   state.memory);
}

void remove(State& state, Chunk& chunk) noexcept {
    cancel_refresh(state, chunk);
    if (chunk.handover) std::erase(chunk.handover->chunks, &chunk);
    if (!chunk.edits.empty()) std::erase(state.edited, &chunk);
    state.chunks.remove(chunk);
}

/// New chunks in the table, which leave it again unless they are kept.
class Arrivals {
public:
    explicit Arrivals(State& state) : state_(state) {}
    Arrivals(const Arrivals&) = delete;
    Arrivals& operator=(const Arrivals&) = delete;
    ~Arrivals() {
        for (auto chunk = chunks_.rbegin(); chunk != chunks_.rend(); ++chunk) state_.chunks.remove(**chunk);
    }

    void add(std::unique_ptr<Chunk> chunk) {
        make_room(chunks_, 1);
        chunks_.push_back(&state_.chunks.add(std::move(chunk)));
    }
    std::vector<Chunk*> keep() { return std::exchange(chunks_, {}); }

private:
    State& state_;
    std::vector<Chunk*> chunks_;
};

std::optional<ChunkId> repeated(std::vector<ChunkId> ids) {
    std::sort(ids.begin(), ids.end());
    const auto twice = std::adjacent_find(ids.begin(), ids.end());
    return twice == ids.end() ? std::nullopt : std::optional(*twice);
}

Status check_ids(const State& state, std::span<const ChunkId> old_ids, std::span<const NewChunk> new_chunks) {
    std::vector<ChunkId> new_ids;
    for (const NewChunk& chunk : new_chunks) {
        if (state.chunks.find(chunk.id) && std::find(old_ids.begin(), old_ids.end(), chunk.id) == old_ids.end()) {
            return chunk_error(chunk.id, "is already resident; use set_surface or replace_chunks");
        }
        new_ids.push_back(chunk.id);
    }
    for (const ChunkId id : old_ids) {
        if (!state.chunks.find(id)) return not_resident(id);
    }
    if (const auto id = repeated({old_ids.begin(), old_ids.end()})) return chunk_error(*id, "is replaced twice");
    if (const auto id = repeated(std::move(new_ids))) return chunk_error(*id, "is added twice");
    return {};
}

/// Can't fail if both the chunk's edits and the list of edited chunks have room.
void add_edit(State& state, Chunk& chunk, Edit&& edit) {
    if (chunk.edits.empty()) state.edited.push_back(&chunk);
    edit.first = edit.last = state.tick;
    chunk.add_edit(std::move(edit));
}

using KeepoutPtr = std::shared_ptr<const Keepout>;

/// An edit for each chunk under either shape. Either may be null.
std::vector<std::pair<Chunk*, Edit>> exchange_edits(State& state, const KeepoutPtr& going, const KeepoutPtr& coming) {
    std::vector<Chunk*> chunks;
    for (const KeepoutPtr& keepout : {going, coming}) {
        if (!keepout) continue;
        for (Chunk* chunk : state.chunks.overlapping(grown(keepout->area.bounds(), edge_tolerance))) {
            const bool seen = keepout == coming && going && going->area.touches(chunk->rect);
            if (!seen && keepout->area.touches(chunk->rect)) chunks.push_back(chunk);
        }
    }
    std::vector<std::pair<Chunk*, Edit>> edits;
    for (Chunk* chunk : chunks) {
        Ground ground = chunk->newest();
        std::erase(ground.keepouts, going);
        if (coming && coming->area.touches(chunk->rect)) ground.keepouts.push_back(coming);
        make_room(chunk->edits, 1);
        edits.emplace_back(chunk, Edit{.ground = std::make_shared<const Ground>(std::move(ground))});
    }
    make_room(state.edited, edits.size());
    return edits;
}

}  // namespace

Error not_resident(ChunkId id) { return chunk_error(id, "is not resident"); }

Status check_type_names(const State& state, std::span<const std::string> names) {
    for (const std::string& name : names) {
        const auto has_name = [&name](const GrassType& type) { return type.name == name; };
        if (std::none_of(state.types.begin(), state.types.end(), has_name)) {
            return Error{"types: there is no type named '" + name + "'"};
        }
    }
    return {};
}

Result<Revision> replace_chunks(State& state, std::span<const ChunkId> old_ids, std::span<const NewChunk> new_chunks) {
    if (const Status ids = check_ids(state, old_ids, new_chunks); !ids) return ids.error();
    std::vector<Chunk*> leaving;
    leaving.reserve(old_ids.size());
    for (const ChunkId id : old_ids) leaving.push_back(state.chunks.find(id));

    const Revision revision{state.revisions + 1};
    Arrivals arrivals(state);
    for (const NewChunk& desc : new_chunks) {
        Result<std::unique_ptr<Chunk>> chunk = make_chunk(state, desc, revision);
        if (!chunk) return chunk.error();
        for (const Chunk* other : state.chunks.overlapping(grown((*chunk)->rect, -edge_tolerance))) {
            if (std::find(leaving.begin(), leaving.end(), other) != leaving.end()) continue;
            return chunk_error(desc.id, "overlaps chunk " + id_text(other->id));
        }
        arrivals.add(*std::move(chunk));
    }

    ++state.revisions;
    state.newest_chunk = state.tick;
    const std::vector<Chunk*> arrived = arrivals.keep();
    try {
        if (!leaving.empty()) begin_handover(state, leaving, arrived);
    } catch (const std::bad_alloc&) {
        ++state.stats.failures;
        clear_grass(state);
    }
    for (Chunk* chunk : leaving) remove(state, *chunk);
    return revision;
}

Result<Revision> set_surface(State& state, ChunkId id, std::shared_ptr<const Surface> surface,
                             const std::optional<Rect>& changed) {
    Chunk* const chunk = state.chunks.find(id);
    if (!chunk) return not_resident(id);
    const Result<Rect> rect = checked_bounds(id, surface.get());
    if (!rect) return rect.error();
    if (*rect != chunk->rect) return chunk_error(id, "the new surface has other bounds; use replace_chunks");
    if (changed && !is_ordered(*changed)) return chunk_error(id, "the changed rectangle is inside out or not numbers");
    const Result<Range> heights = checked_heights(id, *surface, *rect);
    if (!heights) return heights.error();

    const Revision revision{state.revisions + 1};
    auto ground =
        std::make_shared<const Ground>(Ground{id, revision, std::move(surface), *heights, chunk->newest().keepouts});
    make_room(chunk->edits, 1);
    make_room(state.edited, 1);
    add_edit(state, *chunk, {.ground = std::move(ground), .new_surface = true, .changed = changed});
    ++state.revisions;
    return revision;
}

Status remove_chunk(State& state, ChunkId id) {
    Chunk* const chunk = state.chunks.find(id);
    if (!chunk) return not_resident(id);
    if (chunk->handover) {
        std::erase_if(chunk->handover->retired,
                      [chunk](const Handover::Retired& old) { return old.box.rect.overlaps(chunk->rect); });
    }
    remove(state, *chunk);
    return {};
}

Status set_exclusion(State& state, ExclusionId id, const Exclusion& exclusion) {
    const auto refuse = [id](const Error& error) {
        return Error{"exclusion " + id_text(id) + ": " + error.message, error.kind};
    };
    if (const Status names = check_type_names(state, exclusion.types); !names) return refuse(names.error());
    Result<Area> area = Area::create(exclusion.shape);
    if (!area) return refuse(area.error());

    const auto found = state.exclusions.find(id);
    const KeepoutPtr going = found == state.exclusions.end() ? nullptr : found->second;
    if (going && going->area.shape() == exclusion.shape && going->types == exclusion.types) return {};
    const auto coming = std::make_shared<const Keepout>(Keepout{*std::move(area), exclusion.types});
    auto edits = exchange_edits(state, going, coming);
    state.exclusions.insert_or_assign(id, coming);
    for (auto& [chunk, edit] : edits) add_edit(state, *chunk, std::move(edit));
    return {};
}

Status remove_exclusion(State& state, ExclusionId id) {
    const auto found = state.exclusions.find(id);
    if (found == state.exclusions.end()) return Error{"exclusion " + id_text(id) + ": there is none"};
    auto edits = exchange_edits(state, found->second, nullptr);
    state.exclusions.erase(found);
    for (auto& [chunk, edit] : edits) add_edit(state, *chunk, std::move(edit));
    return {};
}

}  // namespace sward::detail
