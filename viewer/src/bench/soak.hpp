// A random host, which the soaks run on each kind of renderer.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "bench/host.hpp"
#include "bench/report.hpp"

namespace sward::viewer {

/// Counts and bytes by name.
using Holdings = std::map<std::string, std::uint64_t>;

/// What a soak's grass goes to. Its calls throw `Refused`.
class SoakRenderer {
public:
    virtual ~SoakRenderer() = default;

    virtual std::shared_ptr<Renderer> renderer() = 0;
    /// After each tick.
    virtual void draw(const Camera& /*camera*/) {}
    /// After each tick of a wait: takes its commit, and brings the counts back.
    virtual void catch_up() {}
    /// Goes over to the next mix of its settings, or back to the first.
    virtual void vary(bool /*back*/) {}
    virtual Holdings holdings() const = 0;
};

struct SoakPlan {
    std::uint64_t ticks = 0;
    std::uint64_t ticks_per_lap = 0;
    /// The mean number of ticks between two changes of settings. Strokes and teleports come in proportion.
    unsigned ticks_per_change = 0;
};

/// Each lap ends at the start, with everything put back. The report has a fault if the grass there has changed.
Report soak(const BenchOptions& options, const DefaultWorld& world, const SoakPlan& plan, SoakRenderer& renderer);

}  // namespace sward::viewer
