#pragma once

#include <memory>

#include "scheduler/state.hpp"

namespace sward::detail {

/// The time that a tick may spend, in milliseconds.
struct Pace {
    double accept_ms = 0;
    double edit_ms = 0;
};

Status tick(State& state, const Pace& pace) noexcept;

/// Releases every patch and cancels all work. Chunks keep their ground and their edits.
void clear_grass(State& state) noexcept;
/// Gives the old renderer its last commit.
void change_renderer(State& state, std::shared_ptr<Renderer> renderer) noexcept;

}  // namespace sward::detail
