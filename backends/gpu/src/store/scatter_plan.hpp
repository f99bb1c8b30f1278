// Divides ground tiles among the work groups of the scatter shader.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/layout.hpp"
#include "sward/patch.hpp"

namespace sward::gpu {

struct ScatterJob {
    const GroundTile* tile = nullptr;
    /// Where the patch starts in the storage buffer, in uvec4s: `tile->leaves()` layout::ClusterRecords, every one of
    /// which is written (an empty block's with a count of 0), then room for `tile->capacity` instances.
    std::uint32_t first = 0;
    std::uint32_t count_index = 0;  ///< The uint of the counts buffer that gets the number of instances.
};

struct ScatterPlan {
    /// How many of the first jobs one plan can take; at least one.
    static std::size_t batch_size(std::span<const ScatterJob> jobs);

    void build(std::span<const ScatterJob> jobs);

    std::vector<std::uint32_t> words;        ///< The tiles, end to end.
    std::vector<layout::Stretch> stretches;  ///< One for each work group.
    bool split = false;                      ///< Some tile has more than one stretch, so they have to be counted first.
};

}  // namespace sward::gpu
