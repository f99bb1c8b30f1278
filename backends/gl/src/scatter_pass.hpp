// Scatter in a compute shader: from ground tiles to instances and clusters in the patch store.
#pragma once

#include <cstdint>
#include <span>

#include "device/objects.hpp"
#include "device/state_guard.hpp"
#include "sward/patch.hpp"

namespace sward::gl {

struct ScatterJob {
    const GroundTile* tile = nullptr;
    /// Where the patch starts in the storage buffer, in uvec4s: `tile->blocks` layout::ClusterRecords, every one of
    /// which is written (an empty block's with a count of 0), then room for `tile->capacity` instances.
    std::uint32_t first = 0;
    std::uint32_t count_index = 0;  ///< The uint of the counts buffer that gets the number of instances.
};

class ScatterPass {
public:
    static Result<ScatterPass> create(Device& device);

    /// Never waits. The caller puts barriers before and after it. It may bind storage slots 0 to 5.
    Status run(StateGuard& state, std::span<const ScatterJob> jobs, const Buffer& storage, const Buffer& counts);
};

}  // namespace sward::gl
