#include "passes/page_buffers.hpp"

#include "passes/shaders.hpp"

namespace sward::gpu {
namespace {

constexpr std::size_t idle_readbacks_kept = 8;
constexpr std::size_t transit_bytes_kept = std::size_t{4} << 20;

}  // namespace

Status PageBuffers::create_objects() {
    const Status status = assign(gather_program_, device_.make_compute_program(shaders::gather()));
    return status ? assign(put_program_, device_.make_compute_program(shaders::put())) : status;
}

Status PageBuffers::open_page(std::uint32_t page, std::uint32_t words) {
    if (page >= pages_.size()) pages_.resize(std::size_t{page} + 1);
    Status status = assign(pages_[page], device_.make_buffer(words * word_bytes, {}));
    const layout::uvec4 header(page, 0, 0, 0);
    if (status) status = write_buffer(device_, pages_[page], std::as_bytes(std::span(&header, 1)));
    if (!status) close_page(page);
    return status;
}

void PageBuffers::close_page(std::uint32_t page) noexcept {
    if (page < pages_.size()) pages_[page] = {};
}

Status PageBuffers::transfer(const Transfers& transfers) {
    plan_.build(transfers, static_cast<std::uint32_t>(pages_.size()));
    before_commands();
    Status status = fit_buffer(device_, transit_, plan_.transit_bytes);
    if (status) status = write_buffer(device_, transit_, std::as_bytes(std::span(plan_.words)));
    if (!status) return status;

    device_.bind_storage(0, transit_);
    const auto run = [&](const Program& program, std::uint32_t TransferPlan::Groups::* groups) {
        for (std::size_t page = 0; page < pages_.size(); ++page) {
            if (plan_.groups[page].*groups == 0) continue;
            device_.bind_storage(1, pages_[page]);
            device_.dispatch(program, {plan_.groups[page].*groups, 1});
        }
    };
    if (!transfers.moves.empty()) run(gather_program_, &TransferPlan::Groups::gather);
    // It also waits for culls that are still reading the blocks that these patches take over.
    device_.barrier(Barrier::storage);
    run(put_program_, &TransferPlan::Groups::put);
    device_.barrier(Barrier::storage | Barrier::buffer_copies);
    return {};
}

Status PageBuffers::scatter(std::span<const Reservation> tiles) {
    before_commands();
    if (Status status = fit_buffer(device_, counts_, tiles.size() * sizeof(std::uint32_t)); !status) return status;
    {
        const Device::DebugGroup group(device_, "Sward scatter");
        const GpuTimer::Scope timing(timer_, device_, timed);
        // Culls still in flight may be reading the blocks that these patches have taken over.
        device_.barrier(Barrier::storage);
        std::vector<ScatterJob> jobs;
        for (std::uint32_t page = 0; page < pages_.size(); ++page) {
            jobs.clear();
            for (std::uint32_t i = 0; i < tiles.size(); ++i) {
                if (tiles[i].block.page == page) jobs.push_back({tiles[i].tile, tiles[i].block.first, i});
            }
            if (jobs.empty()) continue;
            if (Status status = scatter_.run(jobs, pages_[page], counts_); !status) return status;
            device_.barrier(Barrier::storage | Barrier::buffer_copies);
        }
    }
    if (idle_.empty()) idle_.emplace_back();
    if (Status status = idle_.front().start(device_, counts_, tiles.size()); !status) return status;
    in_flight_.splice(in_flight_.end(), idle_, idle_.begin());
    return {};
}

std::optional<std::span<const std::uint32_t>> PageBuffers::take_counts() {
    if (!in_flight_.front().has_arrived()) return std::nullopt;
    const auto counts = in_flight_.front().take(device_);
    idle_.splice(idle_.begin(), in_flight_, in_flight_.begin());
    if (idle_.size() > idle_readbacks_kept) idle_.pop_back();
    return counts;
}

void PageBuffers::poll() {
    timer_.poll(device_);
    for (Readback& counts : in_flight_) {
        if (!counts.poll(device_)) break;
    }
    scatter_.trim();
    if (transit_.bytes() <= transit_bytes_kept) return;
    transit_ = {};
    plan_ = {};
}

}  // namespace sward::gpu
