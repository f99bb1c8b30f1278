// Scatter in a compute shader: from ground tiles to instances and clusters in the patch store.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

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

namespace layout {
using uint = std::uint32_t;  // NOLINT(readability-identifier-naming): GLSL's name
#include "../shaders/scatter/stretch.glsl"
}  // namespace layout

class ScatterPass {
public:
    /// One that counts refusals is slower. It adds them to the buffer at `layout::scatter_tally_slot`, by Refusal.
    static Result<ScatterPass> create(Device& device, bool count_refusals = false);

    /// Never waits. The caller puts barriers before and after it. It may bind storage slots 0 to 5.
    Status run(StateGuard& state, std::span<const ScatterJob> jobs, const Buffer& storage, const Buffer& counts);

    /// The two halves of `run`, for jobs that `batch_size` has allowed.
    Status send(std::span<const ScatterJob> jobs);
    void dispatch(StateGuard& state, const Buffer& storage, const Buffer& counts);
    /// How many of the first jobs can be sent at once; at least one.
    static std::size_t batch_size(std::span<const ScatterJob> jobs);

private:
    ScatterPass(Device& device, Program count, Program write)
        : device_(&device), count_(std::move(count)), write_(std::move(write)) {}

    Device* device_;
    Program count_;
    Program write_;
    Buffer tiles_;
    Buffer stretches_;
    Buffer subtotals_;
    std::vector<std::uint32_t> words_;
    std::vector<layout::Stretch> planned_;
    bool split_ = false;  // whether some tile has more than one stretch
};

}  // namespace sward::gl
