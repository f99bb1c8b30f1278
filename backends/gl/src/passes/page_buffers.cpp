#include "passes/page_buffers.hpp"

namespace sward::gl {
namespace {

constexpr std::size_t idle_readbacks_kept = 4;

}  // namespace

Status PageBuffers::open_page(std::uint32_t page, std::uint32_t words) {
    if (page >= pages_.size()) pages_.resize(std::size_t{page} + 1);
    Status status = assign(pages_[page], make_buffer(device_, words * gpu::word_bytes));
    const layout::uvec4 header(page, 0, 0, 0);
    if (status) status = write({page, 0, 1}, {&header, 1});
    if (!status) close_page(page);
    return status;
}

void PageBuffers::close_page(std::uint32_t page) noexcept {
    if (page < pages_.size()) pages_[page] = {};
}

Status PageBuffers::write(const gpu::Block& to, std::span<const layout::uvec4> words) {
    return write_buffer(device_, pages_[to.page], std::as_bytes(words), to.first * gpu::word_bytes);
}

void PageBuffers::copy(const gpu::Block& from, const gpu::Block& to) {
    const auto bytes = [](std::uint32_t words) { return static_cast<GLintptr>(words * gpu::word_bytes); };
    device_.gl.CopyNamedBufferSubData(pages_[from.page].name(), pages_[to.page].name(), bytes(from.first),
                                      bytes(to.first), bytes(to.words));
}

Status PageBuffers::scatter(std::span<const gpu::Reservation> tiles) {
    if (Status status = fit_buffer(device_, counts_, tiles.size() * sizeof(std::uint32_t)); !status) return status;
    {
        const DebugGroup group(device_, "Sward scatter");
        StateGuard state(device_);
        const GpuTimer::Scope timing(timer_, device_, state, timed);
        // Culls still in flight may be reading the blocks that these patches have taken over.
        device_.gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        std::vector<ScatterJob> jobs;
        for (std::uint32_t page = 0; page < pages_.size(); ++page) {
            jobs.clear();
            for (std::uint32_t i = 0; i < tiles.size(); ++i) {
                if (tiles[i].block.page == page) jobs.push_back({tiles[i].tile, tiles[i].block.first, i});
            }
            if (jobs.empty()) continue;
            if (Status status = scatter_.run(state, jobs, pages_[page], counts_); !status) return status;
            device_.gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
        }
    }
    if (idle_.empty()) idle_.emplace_back();
    if (Status status = idle_.front().start(device_, counts_, tiles.size()); !status) return status;
    in_flight_.splice(in_flight_.end(), idle_, idle_.begin());
    return {};
}

std::optional<std::span<const std::uint32_t>> PageBuffers::take_counts() {
    const auto counts = in_flight_.front().take();
    if (!counts) return counts;
    idle_.splice(idle_.begin(), in_flight_, in_flight_.begin());
    if (idle_.size() > idle_readbacks_kept) idle_.pop_back();
    return counts;
}

void PageBuffers::poll(StateGuard& state) {
    timer_.poll(device_, state);
    scatter_.trim();
}

}  // namespace sward::gl
