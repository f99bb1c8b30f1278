#include "passes/tile_scatterer.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "device/uploads.hpp"

namespace sward::gpu {
namespace {

constexpr std::size_t largest_storage = std::size_t{512} << 20;

std::size_t room_for(const GroundTile& tile) { return std::size_t{tile.leaves()} + tile.capacity; }

}  // namespace

std::vector<ScatterJob> TileScatterer::plan(std::span<const GroundTile> tiles) const {
    const std::size_t limit = std::min(device_.limits.max_storage_bytes, largest_storage) / sizeof(Instance);
    std::vector<ScatterJob> jobs;
    std::size_t used = 0;
    for (const GroundTile& tile : tiles) {
        if (!jobs.empty() && used + room_for(tile) > limit) break;
        jobs.push_back({&tile, static_cast<std::uint32_t>(used), static_cast<std::uint32_t>(jobs.size())});
        used += room_for(tile);
    }
    jobs.resize(ScatterPlan::batch_size(jobs));
    return jobs;
}

Status TileScatterer::fit_mapping(std::size_t bytes) {
    if (mapped_.buffer.bytes() >= bytes) return {};
    mapped_ = {};
    return assign(mapped_, device_.make_mapped_buffer(bytes, Mapping::for_reading));
}

Result<std::vector<std::uint32_t>> TileScatterer::run(ScatterPass& pass, std::span<const ScatterJob> jobs,
                                                      Tally* tally) {
    std::array<std::uint32_t, std::size(Tally{}.refused)> refused{};
    std::vector<std::uint32_t> placed(jobs.size());
    const std::size_t count_bytes = std::span(placed).size_bytes();
    for (const Status& status :
         {fit_buffer(device_, storage_, (jobs.back().first + room_for(*jobs.back().tile)) * sizeof(Instance)),
          fit_buffer(device_, counts_, count_bytes), upload<std::uint32_t>(device_, refusals_, refused),
          fit_mapping(count_bytes + sizeof refused), pass.send(jobs)}) {
        if (!status) return status.error();
    }
    device_.bind_storage(layout::scatter_tally_slot, refusals_);
    {
        const GpuTimer::Scope timed(timer_, device_, true);
        pass.dispatch(storage_, counts_);
        device_.barrier(Barrier::buffer_copies);
    }
    device_.copy(counts_, 0, mapped_.buffer, 0, count_bytes);
    device_.copy(refusals_, 0, mapped_.buffer, count_bytes, sizeof refused);
    if (Status status = wait_(); !status) return status.error();
    timer_.poll(device_);
    shader_ms_ += timer_.latest_ms();

    std::memcpy(placed.data(), mapped_.memory, count_bytes);
    std::memcpy(refused.data(), mapped_.memory + count_bytes, sizeof refused);
    if (tally != nullptr) {
        for (const std::uint32_t count : placed) tally->placed += count;
        for (std::size_t reason = 0; reason < refused.size(); ++reason) tally->refused[reason] += refused[reason];
    }
    return placed;
}

Status TileScatterer::fetch(std::span<const ScatterJob> jobs, std::span<const std::uint32_t> placed,
                            std::vector<std::vector<Instance>>& out) {
    const std::size_t total = std::accumulate(placed.begin(), placed.end(), std::size_t{0});
    if (Status status = fit_mapping(total * sizeof(Instance)); !status) return status;
    std::size_t offset = 0;
    for (const ScatterJob& job : jobs) {
        const std::size_t bytes = placed[job.count_index] * sizeof(Instance);
        if (bytes != 0)
            device_.copy(storage_, (job.first + job.tile->leaves()) * sizeof(Instance), mapped_.buffer, offset, bytes);
        offset += bytes;
    }
    if (Status status = wait_(); !status) return status;
    const auto* next = reinterpret_cast<const Instance*>(mapped_.memory);
    for (const std::uint32_t count : placed) {
        out.emplace_back(next, next + count);
        next += count;
    }
    return {};
}

Result<std::vector<std::vector<Instance>>> TileScatterer::scatter(std::span<const GroundTile> tiles, Tally* tally) {
    if (Status status = device_.check(); !status) return status.error();
    for (const GroundTile& tile : tiles) {
        if (tile.blocks == 0 || tile.words.empty()) return Error{"a tile is empty: make it with cut_tile"};
    }
    const Device::Scope scope(device_);
    std::optional<ScatterPass>& pass = passes_[tally != nullptr ? 1 : 0];
    if (!pass) {
        Result<ScatterPass> made = ScatterPass::create(device_, tally != nullptr);
        if (!made) return made.error();
        pass.emplace(std::move(*made));
    }
    shader_ms_ = 0;
    std::vector<std::vector<Instance>> instances;
    while (instances.size() < tiles.size()) {
        const std::vector<ScatterJob> jobs = plan(tiles.subspan(instances.size()));
        const Result<std::vector<std::uint32_t>> placed = run(*pass, jobs, tally);
        if (!placed) return placed.error();
        if (Status status = fetch(jobs, *placed, instances); !status) return status.error();
    }
    return instances;
}

}  // namespace sward::gpu
