#pragma once

#include "scheduler/state.hpp"

// Which cells are wanted, and the jobs that build them.
namespace sward::detail {

/// Makes a site for each cell that has come into range, and destroys those that have left it.
void update_wanted(State& state);
/// Makes a cell wanted whatever its distance, until the next `update_wanted` finds it beyond the discard band.
void want(State& state, Chunk& chunk, Cell cell, std::size_t variety);

/// Gives a site a new job, in place of any that it has.
void request(State& state, Site& site);
/// The same after a failure, with a back-off.
void retry(State& state, Site& site, const Error& error);

/// Hands the requested jobs to the build queue, and brings those that wait there up to date.
void dispatch(State& state);

}  // namespace sward::detail
