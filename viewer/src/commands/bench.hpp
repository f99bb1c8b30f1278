#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sward/result.hpp>

#include "world/assignment.hpp"

namespace sward::viewer {

struct BenchOptions {
    std::string scenario;
    /// Replaces the scenario's own number of ticks, frames, rounds or kilometres.
    std::optional<std::uint64_t> length;
    /// The rows of `frame` or `cut` to run, or none for all.
    std::vector<std::string> rows;
    Assignments settings;
};

/// Separated by commas.
std::string scenario_names();

Status run_bench(const BenchOptions& options);

}  // namespace sward::viewer
