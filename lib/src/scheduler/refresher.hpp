#pragma once

#include "scheduler/state.hpp"

// Takes edited chunks from the ground that they show to the next.
namespace sward::detail {

/// Starts refreshes, oldest edit first, as far as `edit_chunks` allows. A chunk with no grass needs none.
void start_refreshes(State& state);
/// Finishes and shows the refreshes that are due, while the time lasts, and at least one that is ready.
void show_refreshes(State& state, double budget_ms);
/// Ends the chunk's refresh, if it has one. Its edits go back to waiting.
void cancel_refresh(State& state, Chunk& chunk) noexcept;

}  // namespace sward::detail
