#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "scheduler/chunk_table.hpp"
#include "sward/system.hpp"

namespace sward::detail {

/// A chunk's next ground, and where it differs from the one before.
struct GroundChange {
    Chunk* chunk = nullptr;
    std::shared_ptr<Ground> ground;
    std::optional<Rect> surface;
    std::array<std::optional<Rect>, 2> exclusions;  // one that went, and one that came
    ExclusionIndex::Change unapplied;               // of the ground
};

/// The host's chunks and exclusions as they are now. It checks each change, and one that it refuses or that throws
/// changes nothing.
class Terrain {
public:
    struct Replacement {
        std::vector<Chunk*> leaving;  // still resident, until they are removed
        std::vector<Chunk*> arrived;
        Revision revision{};
    };

    /// An edit that has been checked, and has changed nothing yet.
    struct Proposal {
        std::vector<GroundChange> changes;
        Revision revision{};
        std::optional<ExclusionId> exclusion_id;  // if one changes
        ExclusionPtr exclusion;                   // null to remove it
        ExclusionIndex::Change unapplied;
    };

    struct TypeUses {
        std::size_t count = 0;
        ExclusionId first{};
    };

    explicit Terrain(const Grid& grid) : grid_(grid) {}

    const Grid& grid() const { return grid_; }
    const ChunkTable& chunks() const { return chunks_; }
    std::vector<ListedExclusion> exclusions() const;
    const ExclusionIndex& exclusion_index() const { return index_; }
    /// Null if there is none.
    ExclusionPtr exclusion(ExclusionId id) const {
        const auto found = exclusions_.find(id);
        return found == exclusions_.end() ? nullptr : found->second;
    }
    TypeUses exclusions_naming(const std::string& type) const noexcept;

    Result<Replacement> add_chunks(std::span<const ChunkId> old_ids, std::span<const NewChunk> new_chunks, Batch batch);
    void remove(Chunk& chunk) noexcept { chunks_.remove(chunk); }

    Result<Proposal> new_surface(ChunkId id, std::shared_ptr<const Surface> surface,
                                 const std::optional<Rect>& changed) const;
    /// A null exclusion removes the one with the id.
    Result<Proposal> new_exclusion(ExclusionId id, const Exclusion* exclusion, std::span<const GrassType> types,
                                   Batch batch);
    void apply(Proposal& proposal, Batch batch);

private:
    Revision next_revision() const { return Revision{static_cast<std::uint64_t>(revision_) + 1}; }

    Grid grid_;
    ChunkTable chunks_;
    std::unordered_map<ExclusionId, ExclusionPtr> exclusions_;
    ExclusionIndex index_;
    Revision revision_{};
    std::uint64_t exclusion_serial_ = 0;
};

Error not_resident(ChunkId id);
bool has_type(std::span<const GrassType> types, const std::string& name);
/// Refuses a name that no type has.
Status check_type_names(std::span<const GrassType> types, std::span<const std::string> names);

}  // namespace sward::detail
