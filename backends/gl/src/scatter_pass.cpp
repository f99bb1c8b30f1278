#include "scatter_pass.hpp"

#include <algorithm>

#include "device/program.hpp"

namespace sward::gl {
namespace {

// A tile that is one stretch is scattered once; the stretches of a split one are counted first, and so twice. Tiles
// are split only until there are about this many work groups, which keeps a large GPU busy.
constexpr std::size_t enough_groups = 512;
constexpr std::size_t shortest_stretch = 2;  // the shader takes two blocks at once
// llvmpipe ends a shader's loops after 65,535 iterations in all.
constexpr std::size_t longest_stretch = 256;

constexpr std::size_t batch_words = std::size_t{8} << 20;
constexpr std::size_t batch_blocks = std::size_t{1} << 20;
constexpr std::size_t batch_jobs = 16384;  // with the limits above, fewer than the 65,535 groups of a dispatch

}  // namespace

Result<ScatterPass> ScatterPass::create(Device& device, bool count_refusals) {
    Result<Program> count = make_compute_program(device, {"scatter/scatter.glsl", "#define COUNT_ONLY\n"});
    if (!count) return count.error();
    Result<Program> write =
        make_compute_program(device, {"scatter/scatter.glsl", count_refusals ? "#define TALLY\n" : ""});
    if (!write) return write.error();
    return ScatterPass(device, std::move(*count), std::move(*write));
}

std::size_t ScatterPass::batch_size(std::span<const ScatterJob> jobs) {
    std::size_t words = 0;
    std::size_t blocks = 0;
    std::size_t size = 0;
    for (; size < std::min(jobs.size(), batch_jobs); ++size) {
        words += jobs[size].tile->words.size();
        blocks += jobs[size].tile->blocks;
        if (size > 0 && (words > batch_words || blocks > batch_blocks)) break;
    }
    return size;
}

Status ScatterPass::send(std::span<const ScatterJob> jobs) {
    std::size_t blocks = 0;
    for (const ScatterJob& job : jobs) blocks += job.tile->blocks;
    const auto length =
        static_cast<std::uint32_t>(std::clamp<std::size_t>(blocks / enough_groups, shortest_stretch, longest_stretch));

    words_.clear();
    planned_.clear();
    for (const ScatterJob& job : jobs) {
        const GroundTile& tile = *job.tile;
        for (std::uint32_t first = 0; first < tile.blocks; first += length) {
            planned_.push_back({static_cast<std::uint32_t>(words_.size()), first, std::min(first + length, tile.blocks),
                                tile.blocks, first / length, job.first, job.count_index,
                                static_cast<std::uint32_t>(tile.words.size())});
        }
        words_.insert(words_.end(), tile.words.begin(), tile.words.end());
    }
    split_ = planned_.size() > jobs.size();
    if (Status status = upload<std::uint32_t>(*device_, tiles_, words_); !status) return status;
    if (Status status = upload<layout::Stretch>(*device_, stretches_, planned_); !status) return status;
    return fit_buffer(*device_, subtotals_, planned_.size() * sizeof(std::uint32_t));
}

void ScatterPass::dispatch(StateGuard& state, const Buffer& storage, const Buffer& counts) {
    state.bind_storage(layout::scatter_tiles_slot, tiles_);
    state.bind_storage(layout::scatter_stretches_slot, stretches_);
    state.bind_storage(layout::scatter_subtotals_slot, subtotals_);
    state.bind_storage(layout::scatter_storage_slot, storage);
    state.bind_storage(layout::scatter_counts_slot, counts);
    const Gl& gl = device_->gl;
    const auto groups = static_cast<GLuint>(planned_.size());
    if (split_) {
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
        const std::size_t size = batch_size(jobs);
        if (Status status = send(jobs.first(size)); !status) return status;
        dispatch(state, storage, counts);
        jobs = jobs.subspan(size);
    }
    return {};
}

}  // namespace sward::gl
