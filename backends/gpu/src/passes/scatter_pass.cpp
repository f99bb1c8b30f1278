#include "passes/scatter_pass.hpp"

#include "passes/shaders.hpp"

namespace sward::gpu {

Result<ScatterPass> ScatterPass::create(Device& device, bool count_refusals) {
    Result<Program> count = device.make_compute_program(shaders::scatter(shaders::ScatterStep::count));
    if (!count) return count.error();
    Result<Program> write = device.make_compute_program(
        shaders::scatter(count_refusals ? shaders::ScatterStep::write_and_tally : shaders::ScatterStep::write));
    if (!write) return write.error();
    return ScatterPass(device, std::move(*count), std::move(*write));
}

Status ScatterPass::send(std::span<const ScatterJob> jobs) {
    plan_.build(jobs);
    if (Status status = upload<std::uint32_t>(*device_, tiles_, plan_.words); !status) return status;
    if (Status status = upload<layout::Stretch>(*device_, stretches_, plan_.stretches); !status) return status;
    return fit_buffer(*device_, subtotals_, plan_.stretches.size() * sizeof(std::uint32_t));
}

void ScatterPass::dispatch(const Buffer& storage, const Buffer& counts) {
    device_->bind_storage(layout::scatter_tiles_slot, tiles_);
    device_->bind_storage(layout::scatter_stretches_slot, stretches_);
    device_->bind_storage(layout::scatter_subtotals_slot, subtotals_);
    device_->bind_storage(layout::scatter_storage_slot, storage);
    device_->bind_storage(layout::scatter_counts_slot, counts);
    const auto groups = static_cast<std::uint32_t>(plan_.stretches.size());
    if (plan_.split) {
        // The first barrier keeps these subtotals from overtaking the last batch's reads.
        device_->barrier(Barrier::storage);
        device_->dispatch(count_, {groups, 1});
        device_->barrier(Barrier::storage);
    }
    device_->dispatch(write_, {groups, 1});
}

Status ScatterPass::run(std::span<const ScatterJob> jobs, const Buffer& storage, const Buffer& counts) {
    while (!jobs.empty()) {
        const std::size_t size = ScatterPlan::batch_size(jobs);
        if (Status status = send(jobs.first(size)); !status) return status;
        dispatch(storage, counts);
        jobs = jobs.subspan(size);
    }
    return {};
}

void ScatterPass::trim() {
    constexpr std::size_t bytes_kept = std::size_t{2} << 20;
    if (tiles_.bytes() <= bytes_kept) return;
    tiles_ = {};
    plan_ = {};
}

}  // namespace sward::gpu
