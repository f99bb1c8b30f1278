#pragma once

#include <span>

#include "scheduler/state.hpp"

// Terrain level of detail: old chunks' grass stands until that of their replacements is ready.
namespace sward::detail {

/// Takes the patches of chunks that are about to be removed, and makes their cells wanted in the new chunks.
void begin_handover(State& state, std::span<Chunk* const> old_chunks, std::span<Chunk* const> new_chunks);
/// Releases old grass that is out of range, and makes each swap that is ready.
void update_handovers(State& state);
/// Releases all the old grass now, for the memory. The new is then shown as it is built.
void abandon_handovers(State& state) noexcept;

}  // namespace sward::detail
