#include <array>
#include <optional>

#include "device/readback.hpp"
#include "passes/scatter_pass.hpp"
#include "sward/detail/errors.hpp"
#include "sward/gl/scatter.hpp"

namespace sward::gl {
namespace {

constexpr std::size_t largest_storage = std::size_t{512} << 20;

template <class T>
void read_buffer(const Device& device, const Buffer& buffer, std::size_t first, std::span<T> items) {
    if (items.empty()) return;
    device.gl.GetNamedBufferSubData(buffer.name(), static_cast<GLintptr>(first * sizeof(T)),
                                    static_cast<GLsizeiptr>(items.size_bytes()), items.data());
}

std::size_t room_for(const GroundTile& tile) { return std::size_t{tile.leaves()} + tile.capacity; }

}  // namespace

struct Scatterer::Parts {
    std::shared_ptr<Device> device;
    std::array<std::optional<ScatterPass>, 2> passes;  // without and with a tally, each made when first needed
    Buffer storage;
    Buffer counts;
    Buffer refusals;
    GpuTimer timer;
    double shader_ms = 0;

    /// As many of the first tiles as fit one buffer.
    std::vector<ScatterJob> plan(std::span<const GroundTile> tiles) const {
        const std::size_t limit = std::min(device->max_storage_bytes, largest_storage) / sizeof(Instance);
        std::vector<ScatterJob> jobs;
        std::size_t used = 0;
        for (const GroundTile& tile : tiles) {
            if (!jobs.empty() && used + room_for(tile) > limit) break;
            jobs.push_back({&tile, static_cast<std::uint32_t>(used), static_cast<std::uint32_t>(jobs.size())});
            used += room_for(tile);
        }
        jobs.resize(gpu::ScatterPlan::batch_size(jobs));
        return jobs;
    }

    Status run(ScatterPass& pass, std::span<const ScatterJob> jobs, std::vector<std::vector<Instance>>& out,
               Tally* tally) {
        std::array<std::uint32_t, std::size(Tally{}.refused)> refused{};
        for (const Status& status :
             {fit_buffer(*device, storage, (jobs.back().first + room_for(*jobs.back().tile)) * sizeof(Instance)),
              fit_buffer(*device, counts, jobs.size() * sizeof(std::uint32_t)),
              upload<std::uint32_t>(*device, refusals, refused), pass.send(jobs)}) {
            if (!status) return status;
        }
        StateGuard state(*device);
        state.bind_storage(layout::scatter_tally_slot, refusals);
        {
            const GpuTimer::Scope timed(timer, *device, state, true);
            pass.dispatch(state, storage, counts);
            device->gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        }
        device->gl.Finish();
        timer.poll(*device, state);
        shader_ms += timer.latest_ms();
        if (Status status = device->check_context(); !status) return status;

        std::vector<std::uint32_t> placed(jobs.size());
        read_buffer<std::uint32_t>(*device, counts, 0, placed);
        for (const ScatterJob& job : jobs) {
            read_buffer<Instance>(*device, storage, job.first + job.tile->leaves(),
                                  out.emplace_back(placed[job.count_index]));
            if (tally != nullptr) tally->placed += placed[job.count_index];
        }
        if (tally != nullptr) {
            read_buffer<std::uint32_t>(*device, refusals, 0, refused);
            for (std::size_t reason = 0; reason < refused.size(); ++reason) tally->refused[reason] += refused[reason];
        }
        return {};
    }
};

Scatterer::Scatterer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Scatterer::Scatterer(Scatterer&&) noexcept = default;
Scatterer& Scatterer::operator=(Scatterer&&) noexcept = default;
Scatterer::~Scatterer() = default;

Result<Scatterer> Scatterer::create(const BackendOptions& options) {
    return detail::without_exceptions([&]() -> Result<Scatterer> {
        Result<std::shared_ptr<Device>> device = Device::open(options);
        if (!device) return device.error();
        auto parts = std::make_unique<Parts>();
        parts->device = std::move(*device);
        return Scatterer(std::move(parts));
    });
}

Result<std::vector<std::vector<Instance>>> Scatterer::scatter(std::span<const GroundTile> tiles, Tally* tally) {
    return detail::without_exceptions([&]() -> Result<std::vector<std::vector<Instance>>> {
        if (Status status = parts_->device->check_context(); !status) return status.error();
        for (const GroundTile& tile : tiles) {
            if (tile.blocks == 0 || tile.words.empty()) return Error{"a tile is empty: make it with cut_tile"};
        }
        std::optional<ScatterPass>& pass = parts_->passes[tally != nullptr ? 1 : 0];
        if (!pass) {
            Result<ScatterPass> made = ScatterPass::create(*parts_->device, tally != nullptr);
            if (!made) return made.error();
            pass.emplace(std::move(*made));
        }
        parts_->shader_ms = 0;
        std::vector<std::vector<Instance>> instances;
        while (instances.size() < tiles.size()) {
            if (Status status = parts_->run(*pass, parts_->plan(tiles.subspan(instances.size())), instances, tally);
                !status)
                return status.error();
        }
        return instances;
    });
}

double Scatterer::shader_ms() const { return parts_->shader_ms; }

}  // namespace sward::gl
