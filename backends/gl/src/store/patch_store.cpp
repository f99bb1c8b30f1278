#include "store/patch_store.hpp"

#include <algorithm>

namespace sward::gl {
namespace {

/// Still grass is packed tightly. Streaming needs room to work in, and is only kept from hoarding.
constexpr std::uint64_t updates_until_settled = 60;
constexpr double settled_tolerance = 1.08;
constexpr std::uint64_t updates_between_trims = 256;
constexpr double streaming_tolerance = 2.0;

constexpr std::size_t idle_batches_kept = 4;

}  // namespace

PatchStore::PatchStore(Device& device, std::shared_ptr<Intake> intake, ScatterPass scatter)
    : device_(device), intake_(std::move(intake)), scatter_(std::move(scatter)), heap_(device) {}

Status PatchStore::update(StateGuard& state, std::uint64_t tick, bool timed) {
    ++updates_;
    poll(state);
    try {
        return apply(state, intake_->take(tick), timed);
    } catch (...) {
        lose_everything();
        throw;
    }
}

void PatchStore::poll(StateGuard& state) {
    scatter_timer_.poll(device_, state);
    try {
        take_counts();
    } catch (...) {
        lose_everything();
        throw;
    }
}

void PatchStore::lose_everything() noexcept {
    for (const StoredPatch& patch : patches_) patch.source->slot = StagedPatch::not_stored;
    patches_.clear();
    in_flight_.clear();
    heap_.clear();
    lost_ += intake_->report_all_lost();
}

Status PatchStore::apply(StateGuard& state, Intake::Arrivals arrivals, bool timed) {
    if (arrivals.varieties) {
        varieties_ = std::move(arrivals.varieties);
        for (StoredPatch& patch : patches_) patch.variety = index_of(patch.frame.variety);
    }
    for (const Intake::Event& event : arrivals.events) {
        if (event.shown) continue;
        event.patch->dropped = true;
        remove(*event.patch);
    }
    Staged shown;
    for (const Intake::Event& event : arrivals.events) {
        if (!event.patch->dropped) shown.push_back(event.patch);
    }
    Status status = admit(state, shown, timed);

    if (!arrivals.events.empty() || !in_flight_.empty()) last_change_ = updates_;
    if (updates_ - last_change_ == updates_until_settled) heap_.trim(settled_tolerance);
    if (updates_ % updates_between_trims == 0) heap_.trim(streaming_tolerance);
    return status;
}

Status PatchStore::admit(StateGuard& state, const Staged& shown, bool timed) {
    Status status;
    std::uint64_t to_follow = 0;
    for (const auto& patch : shown) to_follow += patch->clusters + patch->count;
    Staged tiles;
    for (const auto& patch : shown) {
        const std::uint32_t words = patch->clusters + patch->count;
        to_follow -= words;
        const Result<Heap::BlockId> block = heap_.allocate(words, to_follow);
        if (!block) {
            if (status) status = block.error();
            lose(patch);
            continue;
        }
        patches_.push_back({patch->frame, patch->bounds, *block, patch->clusters, patch->count,
                            index_of(patch->frame.variety), patch->upload->tile.has_value(), patch});
        patch->slot = patches_.size() - 1;
        if (patch->upload->tile) {
            tiles.push_back(patch);
        } else {
            const Heap::Block& place = heap_[*block];
            const Status written =
                write_buffer(device_, heap_.buffer(place.arena), std::as_bytes(std::span(patch->upload->words)),
                             gpu::stored_bytes(0, place.first));
            patch->upload.reset();
            if (!written) lose(patch);
            if (status) status = written;
        }
    }
    if (tiles.empty()) return status;
    const Status scattered = scatter(state, tiles, timed);
    for (const auto& patch : tiles) {
        patch->upload.reset();
        if (!scattered) lose(patch);
    }
    return status ? scattered : status;
}

Status PatchStore::scatter(StateGuard& state, const Staged& tiles, bool timed) {
    if (Status status = fit_buffer(device_, counts_, tiles.size() * sizeof(std::uint32_t)); !status) return status;
    {
        const DebugGroup group(device_, "Sward scatter");
        const GpuTimer::Scope timing(scatter_timer_, device_, state, timed);
        // Culls still in flight may be reading the blocks that these patches have taken over.
        device_.gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        std::vector<ScatterJob> jobs;
        for (std::size_t arena = 0; arena < heap_.arena_count(); ++arena) {
            jobs.clear();
            for (std::uint32_t i = 0; i < tiles.size(); ++i) {
                const Heap::Block& block = heap_[patches_[tiles[i]->slot].block];
                if (block.arena == arena) jobs.push_back({&*tiles[i]->upload->tile, block.first, i});
            }
            if (jobs.empty()) continue;
            if (Status status = scatter_.run(state, jobs, heap_.buffer(arena), counts_); !status) return status;
            device_.gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
        }
    }
    if (idle_.empty()) idle_.emplace_back();
    Batch& batch = idle_.front();
    if (Status status = batch.counts.start(device_, counts_, tiles.size()); !status) return status;
    batch.patches = tiles;
    in_flight_.splice(in_flight_.end(), idle_, idle_.begin());
    return {};
}

void PatchStore::take_counts() {
    while (!in_flight_.empty()) {
        Batch& batch = in_flight_.front();
        const auto counts = batch.counts.take();
        if (!counts) return;
        const Staged tiles = std::exchange(batch.patches, {});
        idle_.splice(idle_.begin(), in_flight_, in_flight_.begin());
        if (idle_.size() > idle_batches_kept) idle_.pop_back();
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            if (tiles[i]->slot == StagedPatch::not_stored) continue;
            StoredPatch& patch = patches_[tiles[i]->slot];
            patch.count = std::min((*counts)[i], patch.count);
            patch.pending = false;
            intake_->report_count(tiles[i], patch.count);
            if (patch.count == 0) {
                remove(*tiles[i]);
            } else {
                heap_.shrink(patch.block, patch.clusters + patch.count);
            }
        }
    }
}

void PatchStore::remove(StagedPatch& patch) {
    if (patch.slot == StagedPatch::not_stored) return;
    const std::size_t slot = patch.slot;
    const Heap::BlockId block = patches_[slot].block;
    std::swap(patches_[slot], patches_.back());
    patches_[slot].source->slot = slot;
    patch.slot = StagedPatch::not_stored;
    patches_.pop_back();
    heap_.free(block);
}

void PatchStore::lose(const std::shared_ptr<StagedPatch>& patch) {
    remove(*patch);
    ++lost_;
    intake_->report_lost(*patch);
}

std::uint32_t PatchStore::index_of(VarietyId variety) const {
    const std::vector<VarietyInfo>& all = *varieties_;
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const VarietyInfo& info) { return info.id == variety; });
    return found == all.end() ? StoredPatch::no_variety : static_cast<std::uint32_t>(found - all.begin());
}

void PatchStore::add_to(BackendStats& stats) const {
    stats.patches = patches_.size();
    for (const StoredPatch& patch : patches_) {
        (patch.pending ? stats.pending_patches : stats.resident) += patch.pending ? 1 : patch.count;
    }
    stats.lost_patches = lost_;
    stats.instance_bytes = heap_.bytes();
    stats.staged_bytes = intake_->staged_bytes();
    stats.scatter_ms = scatter_timer_.latest_ms();
    stats.total_scatter_ms = scatter_timer_.total_ms();
}

}  // namespace sward::gl
