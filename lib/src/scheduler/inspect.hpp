#pragma once

#include <vector>

#include "scheduler/state.hpp"

// Questions about the grass. None changes anything.
namespace sward::detail {

Result<std::vector<Plant>> plants_in(const State& state, const Shape& shape, const QueryOptions& options);
Result<Cover> cover_at(const State& state, Vec2d point, const QueryOptions& options);

Result<ChunkStatus> chunk_status(const State& state, ChunkId id);
std::vector<CellStatus> cell_statuses(const State& state);
/// Each once: those of the types, and any that the renderer was last told to use.
std::vector<LookHandle> look_handles(const State& state);

}  // namespace sward::detail
