#pragma once

#include <memory>

#include "scheduler/state.hpp"

// From finished builds to the renderer, and its reports back.
namespace sward::detail {

void apply_reports(State& state);
/// Takes the jobs that have ended from the build queue. Those that failed are tried again.
void collect(State& state);

/// Makes a build the site's patch, in place of any that it has, from the next commit on.
void show(State& state, Site& site, Built&& built, std::shared_ptr<const Recipe> recipe);
/// The same for the result of the site's own job.
void show_result(State& state, Site& site);
/// Shows the longest-waiting result, then more while the time lasts.
void accept(State& state, double budget_ms);

/// Calls the renderer's `commit`, once. A list that there was no memory for is left to the next.
void commit(State& state) noexcept;

}  // namespace sward::detail
