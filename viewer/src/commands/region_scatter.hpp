#pragma once

#include <functional>
#include <span>
#include <vector>

#include <sward/io/export.hpp>
#include <sward/patch.hpp>

#include "commands/variety_placement.hpp"

namespace sward::viewer {

struct RegionJob {
    Rect region;
    Path path = Path::simd;
    /// Takes the place of `path`. The work then stays on the calling thread, which has the context.
    std::function<Result<std::vector<std::vector<Instance>>>(std::span<const GroundTile>, Tally*)> gpu;
    unsigned threads = 1;
    bool digest = false;
    io::Exporter* exporter = nullptr;      ///< Gets the same instances in the same order, whatever `threads` is.
    std::function<void(double)> progress;  ///< From 0 to 1, on one thread at a time.
};

struct RegionResult {
    Tally tally;
    Digest digest;
};

/// Builds every instance rooted in a rectangle, in memory that doesn't depend on its size.
Result<RegionResult> scatter_region(const io::World& world, std::span<const VarietyPlacement> varieties,
                                    const RegionJob& job);

}  // namespace sward::viewer
