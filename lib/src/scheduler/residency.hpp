#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "scheduler/state.hpp"

// The host's changes to the ground. Each checks its input, and changes nothing if it refuses or throws.
namespace sward::detail {

Result<Revision> replace_chunks(State& state, std::span<const ChunkId> old_ids, std::span<const NewChunk> new_chunks);
Result<Revision> set_surface(State& state, ChunkId id, std::shared_ptr<const Surface> surface,
                             const std::optional<Rect>& changed);
Status remove_chunk(State& state, ChunkId id);

Status set_exclusion(State& state, ExclusionId id, const Exclusion& exclusion);
Status remove_exclusion(State& state, ExclusionId id);

Error not_resident(ChunkId id);
/// Refuses a name that no type has.
Status check_type_names(const State& state, std::span<const std::string> names);

}  // namespace sward::detail
