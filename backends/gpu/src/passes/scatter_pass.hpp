// Scatter in a compute shader: from ground tiles to instances and clusters in the patch store.
#pragma once

#include <span>

#include "device/uploads.hpp"
#include "store/scatter_plan.hpp"

namespace sward::gpu {

class ScatterPass {
public:
    /// One that counts refusals is slower. It adds them to the buffer at `layout::scatter_tally_slot`, by Refusal.
    static Result<ScatterPass> create(Device& device, bool count_refusals = false);

    /// Never waits. The caller puts barriers before and after it. It may bind storage slots 0 to 5.
    Status run(std::span<const ScatterJob> jobs, const Buffer& storage, const Buffer& counts);

    /// The two halves of `run`, for jobs that `ScatterPlan::batch_size` has allowed.
    Status send(std::span<const ScatterJob> jobs);
    void dispatch(const Buffer& storage, const Buffer& counts);

    /// Gives back what a burst of tiles took.
    void trim();

private:
    ScatterPass(Device& device, Program count, Program write)
        : device_(&device), count_(std::move(count)), write_(std::move(write)) {}

    Device* device_;
    Program count_;
    Program write_;
    Buffer tiles_;
    Buffer stretches_;
    Buffer subtotals_;
    ScatterPlan plan_;
};

}  // namespace sward::gpu
