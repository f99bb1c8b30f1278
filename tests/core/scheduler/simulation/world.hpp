// The world that a simulation starts from, drawn from a seed.
#pragma once

#include <initializer_list>
#include <iterator>

#include "core/scheduler/host/host.hpp"
#include "core/scheduler/simulation/simulation.hpp"
#include "sward/hash.hpp"

namespace sward::testing {

/// The pinned scripts of simulation_test.cpp replay their faults only while its draws stay as they are.
class ScriptDice {
public:
    explicit ScriptDice(std::uint64_t seed) : state_(seed) {}

    int below(std::size_t count) { return static_cast<int>(mix64(state_ += 0x9e3779b97f4a7c15) % count); }
    bool one_in(std::size_t count) { return below(count) == 0; }
    double between(double low, double high) { return low + (high - low) * below(1 << 20) * 0x1p-20; }
    template <class T>
    T pick(std::initializer_list<T> values) {
        return values.begin()[below(values.size())];
    }
    template <class Map>
    auto entry_of(const Map& map) {
        return *std::next(map.begin(), below(map.size()));
    }

private:
    std::uint64_t state_;
};

// The world is two by two plots. Each is empty, one chunk, or split into quarters.
inline constexpr double plot_side = 12;
inline constexpr int plots = 4;

Rect plot_rect(int plot);

/// A world has a renderer that thins, with enough plants in a cell to, or else views with cones, or neither.
bool has_tiers(Focus focus, std::uint64_t world_seed);
bool has_cones(Focus focus, std::uint64_t world_seed);

SystemDesc simulated_system(ScriptDice dice, Focus focus, bool gate, bool tiers);

}  // namespace sward::testing
