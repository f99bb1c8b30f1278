#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace sward::testing {

/// What a simulation's random steps mostly do. Each kind can take any step.
enum class Focus { anything, edits, budget, handovers, tiers };

/// Plays a script against the model, and again with the gate off. Each number seeds one step of a host: a move, an
/// edit, some ticks. If a rule is broken, returns which one, and the steps that led there in words.
std::optional<std::string> simulate(Focus focus, std::uint64_t world_seed, std::span<const std::uint64_t> script);

}  // namespace sward::testing
