#pragma once

#include "scheduler/state.hpp"

// Takes edited chunks from the ground that they show to the next.
namespace sward::detail {

// These two start refreshes, oldest edit first, as far as `edit_chunks` allows. A chunk with no grass needs none.
/// Before the commit, for edits that are due and that no earlier tick could start.
void start_due_refreshes(State& state);
/// After it, for those that are due next.
void start_next_refreshes(State& state);

/// Finishes and shows the refreshes that are due, while the time lasts, and at least one that is ready.
void show_refreshes(State& state, double budget_ms);
/// Ends the chunk's refresh, if it has one. Its edits go back to waiting.
void cancel_refresh(State& state, Chunk& chunk) noexcept;

}  // namespace sward::detail
