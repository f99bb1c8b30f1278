#include "scheduler/terrain.hpp"

#include <algorithm>
#include <utility>

#include "sward/detail/finite.hpp"

namespace sward::detail {
namespace {

Error chunk_error(ChunkId id, const std::string& cause) { return Error{"chunk " + id_text(id) + ": " + cause}; }

bool is_ordered(const Rect& rect) { return rect.min.x <= rect.max.x && rect.min.z <= rect.max.z; }

/// Cut far beyond any chunk's layers, so that it has an area.
Rect finite(const Rect& rect) {
    const auto cut = [](double at) { return std::clamp(at, -8 * limits::max_coordinate, 8 * limits::max_coordinate); };
    return {{cut(rect.min.x), cut(rect.min.z)}, {cut(rect.max.x), cut(rect.max.z)}};
}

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

std::optional<ChunkId> repeated(std::vector<ChunkId> ids) {
    std::sort(ids.begin(), ids.end());
    const auto twice = std::adjacent_find(ids.begin(), ids.end());
    return twice == ids.end() ? std::nullopt : std::optional(*twice);
}

Status check_ids(const ChunkTable& chunks, std::span<const ChunkId> old_ids, std::span<const NewChunk> new_chunks) {
    std::vector<ChunkId> new_ids;
    for (const NewChunk& chunk : new_chunks) {
        if (chunks.find(chunk.id) && std::find(old_ids.begin(), old_ids.end(), chunk.id) == old_ids.end()) {
            return chunk_error(chunk.id, "is already resident; use set_surface or replace_chunks");
        }
        new_ids.push_back(chunk.id);
    }
    for (const ChunkId id : old_ids) {
        if (!chunks.find(id)) return not_resident(id);
    }
    if (const auto id = repeated({old_ids.begin(), old_ids.end()})) return chunk_error(*id, "is replaced twice");
    if (const auto id = repeated(std::move(new_ids))) return chunk_error(*id, "is added twice");
    return {};
}

/// New chunks in the table, which leave it again unless they are kept.
class Arrivals {
public:
    explicit Arrivals(ChunkTable& table) : table_(table) {}
    Arrivals(const Arrivals&) = delete;
    Arrivals& operator=(const Arrivals&) = delete;
    ~Arrivals() {
        for (auto chunk = chunks_.rbegin(); chunk != chunks_.rend(); ++chunk) table_.remove(**chunk);
    }

    void add(std::unique_ptr<Chunk> chunk) {
        reserve_extra(chunks_, 1);
        chunks_.push_back(&table_.add(std::move(chunk)));
    }
    std::vector<Chunk*> keep() { return std::exchange(chunks_, {}); }

private:
    ChunkTable& table_;
    std::vector<Chunk*> chunks_;
};

}  // namespace

Error not_resident(ChunkId id) { return chunk_error(id, "is not resident"); }

bool has_type(std::span<const GrassType> types, const std::string& name) {
    return std::any_of(types.begin(), types.end(), [&name](const GrassType& type) { return type.name == name; });
}

Status check_type_names(std::span<const GrassType> types, std::span<const std::string> names) {
    for (const std::string& name : names) {
        if (!has_type(types, name)) return Error{"types: there is no type named '" + name + "'"};
    }
    return {};
}

Result<Terrain::Replacement> Terrain::add_chunks(std::span<const ChunkId> old_ids, std::span<const NewChunk> new_chunks,
                                                 Batch batch) {
    if (const Status ids = check_ids(chunks_, old_ids, new_chunks); !ids) return ids.error();
    Replacement result{.revision = next_revision()};
    for (const ChunkId id : old_ids) result.leaving.push_back(chunks_.find(id));

    Arrivals arrivals(chunks_);
    for (const NewChunk& desc : new_chunks) {
        const Result<Rect> rect = checked_bounds(desc.id, desc.surface.get());
        if (!rect) return rect.error();
        const Result<Range> heights = checked_heights(desc.id, *desc.surface, *rect);
        if (!heights) return heights.error();
        for (const Chunk* other : chunks_.overlapping(grown(*rect, -edge_tolerance))) {
            if (std::find(result.leaving.begin(), result.leaving.end(), other) != result.leaving.end()) continue;
            return chunk_error(desc.id, "overlaps chunk " + id_text(other->id));
        }
        Ground ground{desc.id, result.revision, desc.surface, *heights, {}};
        index_.any_touching(*rect, [&ground](const ExclusionPtr& exclusion) {
            ground.exclusions.apply(ground.exclusions.prepare(nullptr, exclusion));
            return false;
        });
        arrivals.add(std::make_unique<Chunk>(std::make_shared<Ground>(std::move(ground)), *rect, grid_, batch));
    }
    revision_ = result.revision;
    result.arrived = arrivals.keep();
    return result;
}

Result<Terrain::Proposal> Terrain::new_surface(ChunkId id, std::shared_ptr<const Surface> surface,
                                               const std::optional<Rect>& changed) const {
    Chunk* const chunk = chunks_.find(id);
    if (!chunk) return not_resident(id);
    const Result<Rect> rect = checked_bounds(id, surface.get());
    if (!rect) return rect.error();
    if (*rect != chunk->rect) return chunk_error(id, "the new surface has other bounds; use replace_chunks");
    if (changed && !is_ordered(*changed)) return chunk_error(id, "the changed rectangle is inside out or not numbers");
    const Result<Range> heights = checked_heights(id, *surface, *rect);
    if (!heights) return heights.error();

    const Ground ground{id, next_revision(), std::move(surface), *heights, chunk->newest().exclusions};
    const GroundChange change{chunk, std::make_shared<Ground>(ground), changed ? finite(*changed) : *rect, {}, {}};
    return Proposal{.changes = {change}, .revision = ground.revision};
}

Result<Terrain::Proposal> Terrain::new_exclusion(ExclusionId id, const Exclusion* exclusion,
                                                 std::span<const GrassType> types, Batch batch) {
    const auto refuse = [id](const Error& error) {
        return Error{"exclusion " + id_text(id) + ": " + error.message, error.kind};
    };
    const ExclusionPtr going = this->exclusion(id);
    Proposal proposal{.revision = revision_};
    if (exclusion) {
        if (const Status names = check_type_names(types, exclusion->types); !names) return refuse(names.error());
        Result<Area> area = Area::of(*exclusion);
        if (!area) return refuse(area.error());
        if (going && going->as_given() == *exclusion) return proposal;
        proposal.exclusion = std::make_shared<const CheckedExclusion>(
            CheckedExclusion{*std::move(area), exclusion->types, exclusion_serial_ + 1});
    } else if (!going) {
        return refuse({"there is none"});
    }
    proposal.exclusion_id = id;

    const ExclusionPtr& coming = proposal.exclusion;
    proposal.unapplied = index_.prepare(going.get(), coming);
    for (const ExclusionPtr& each : {going, coming}) {
        if (!each) continue;
        for (Chunk* chunk : chunks_.overlapping(each->area.bounds())) {
            const bool leaves = going && going->area.touches(chunk->rect);
            const bool enters = coming && coming->area.touches(chunk->rect);
            if (each == going ? !leaves : leaves || !enters) continue;
            GroundChange& change = proposal.changes.emplace_back(GroundChange{chunk, chunk->draft(batch)});
            change.unapplied =
                change.ground->exclusions.prepare(leaves ? going.get() : nullptr, enters ? coming : nullptr);
            if (leaves) change.exclusions[0] = going->area.bounds();
            if (enters) change.exclusions[1] = coming->area.bounds();
        }
    }
    return proposal;
}

void Terrain::apply(Proposal& proposal, Batch batch) {
    ExclusionPtr going;  // kept until every index is done with it
    if (proposal.exclusion_id) {
        going = std::exchange(exclusions_[*proposal.exclusion_id], proposal.exclusion);
        if (!proposal.exclusion) exclusions_.erase(*proposal.exclusion_id);
        ++exclusion_serial_;
    }
    index_.apply(std::move(proposal.unapplied));
    revision_ = proposal.revision;
    for (GroundChange& change : proposal.changes) {
        change.ground->exclusions.apply(std::move(change.unapplied));
        change.chunk->set_newest(change.ground, batch);
    }
}

std::vector<ListedExclusion> Terrain::exclusions() const {
    std::vector<ListedExclusion> listed;
    listed.reserve(exclusions_.size());
    for (const auto& [id, exclusion] : exclusions_) listed.push_back({id, exclusion->as_given()});
    std::ranges::sort(listed, {}, &ListedExclusion::id);
    return listed;
}

Terrain::TypeUses Terrain::exclusions_naming(const std::string& type) const noexcept {
    TypeUses uses;
    for (const auto& [id, exclusion] : exclusions_) {
        if (exclusion->types.empty() || !exclusion->applies_to(type)) continue;
        uses.first = uses.count++ == 0 ? id : std::min(uses.first, id);
    }
    return uses;
}

}  // namespace sward::detail
