#include "passes/scatter_pass.hpp"

#include "device/program.hpp"

namespace sward::gl {

Result<ScatterPass> ScatterPass::create(Device& device, bool count_refusals) {
    Result<Program> count = make_compute_program(device, {"scatter/scatter.glsl", "#define COUNT_ONLY\n"});
    if (!count) return count.error();
    Result<Program> write =
        make_compute_program(device, {"scatter/scatter.glsl", count_refusals ? "#define TALLY\n" : ""});
    if (!write) return write.error();
    return ScatterPass(device, std::move(*count), std::move(*write));
}

Status ScatterPass::send(std::span<const ScatterJob> jobs) {
    plan_.build(jobs);
    if (Status status = upload<std::uint32_t>(*device_, tiles_, plan_.words); !status) return status;
    if (Status status = upload<layout::Stretch>(*device_, stretches_, plan_.stretches); !status) return status;
    return fit_buffer(*device_, subtotals_, plan_.stretches.size() * sizeof(std::uint32_t));
}

void ScatterPass::dispatch(StateGuard& state, const Buffer& storage, const Buffer& counts) {
    state.bind_storage(layout::scatter_tiles_slot, tiles_);
    state.bind_storage(layout::scatter_stretches_slot, stretches_);
    state.bind_storage(layout::scatter_subtotals_slot, subtotals_);
    state.bind_storage(layout::scatter_storage_slot, storage);
    state.bind_storage(layout::scatter_counts_slot, counts);
    const Gl& gl = device_->gl;
    const auto groups = static_cast<GLuint>(plan_.stretches.size());
    if (plan_.split) {
        // The first barrier keeps these subtotals from overtaking the last batch's reads.
        gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        state.use_program(count_);
        gl.DispatchCompute(groups, 1, 1);
        gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    state.use_program(write_);
    gl.DispatchCompute(groups, 1, 1);
}

Status ScatterPass::run(StateGuard& state, std::span<const ScatterJob> jobs, const Buffer& storage,
                        const Buffer& counts) {
    while (!jobs.empty()) {
        const std::size_t size = gpu::ScatterPlan::batch_size(jobs);
        if (Status status = send(jobs.first(size)); !status) return status;
        dispatch(state, storage, counts);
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

}  // namespace sward::gl
