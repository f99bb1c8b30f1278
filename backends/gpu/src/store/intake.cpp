#include "store/intake.hpp"

#include <algorithm>
#include <cmath>

#include "support/without_exceptions.hpp"

namespace sward::gpu {
namespace {

/// What a handle points to. It holds the patch's two events ready made, so that `commit` allocates nothing.
struct Ticket {
    std::list<Intake::Event> show;
    std::list<Intake::Event> release;
    std::list<Intake::Event>::iterator release_event;  ///< It moves to the intake's list when the patch is shown.
};

Ticket* ticket_of(PatchHandle handle) { return reinterpret_cast<Ticket*>(static_cast<std::uintptr_t>(handle)); }

layout::uvec4 record_of(const Cluster& leaf, const PatchFrame& frame) {
    const double blocks_per_metre = frame.slots_per_side / (frame.cell_size * block_side);
    const auto block = [&](float least, float greatest) {
        return static_cast<std::uint32_t>(0.5 * (least + greatest) * blocks_per_metre);
    };
    const auto steps = [](float height) { return static_cast<std::uint32_t>(std::lround(height * steps_per_metre)); };
    const Box3f& box = leaf.bounds;
    return {leaf.first, leaf.count | block(box.min.x, box.max.x) << 16 | block(box.min.z, box.max.z) << 24,
            steps(box.min.y), steps(box.max.y)};
}

}  // namespace

Upload::Upload(Patch&& patch, ByteCount total) : total_(std::move(total)) {
    if (patch.tile) {
        // Assigning, unlike constructing, moves the words out of any resource but the default one.
        tile.emplace() = std::move(*patch.tile);
    } else {
        words.reserve(patch.clusters.size() + patch.instances.size());
        for (const Cluster& cluster : patch.clusters) {
            if (cluster.children == 0) words.push_back(record_of(cluster, patch.frame));
        }
        for (const Instance& instance : patch.instances) {
            words.emplace_back(instance.position, instance.height, instance.gradient, instance.traits);
        }
    }
    *total_ += bytes();
}

std::size_t Upload::bytes() const { return tile ? std::span(tile->words).size_bytes() : std::span(words).size_bytes(); }

Result<Prepared> Intake::prepare(const PatchInfo& info, Patch&& patch) {
    return without_exceptions([&]() -> Result<Prepared> {
        auto staged = std::make_shared<StagedPatch>();
        staged->id = info.id;
        staged->frame = patch.frame;
        staged->bounds = patch.bounds;
        staged->count = patch.tile ? patch.tile->capacity : static_cast<std::uint32_t>(patch.instances.size());
        const Upload& upload = staged->upload.emplace(std::move(patch), staged_bytes_);
        staged->clusters =
            upload.tile ? upload.tile->blocks : static_cast<std::uint32_t>(upload.words.size()) - staged->count;

        auto ticket = std::make_unique<Ticket>();
        ticket->show.push_back({staged, true});
        ticket->release.push_back({staged, false});
        ticket->release_event = ticket->release.begin();
        return Prepared{.handle = static_cast<PatchHandle>(reinterpret_cast<std::uintptr_t>(ticket.release())),
                        .bytes = stored_bytes(staged->clusters, staged->count),
                        .provisional = upload.tile.has_value()};
    });
}

void Intake::commit(Changes&& changes) noexcept {
    const std::lock_guard lock(mutex_);
    if (changes.tick < newest_tick_) {
        // A new system counts from the start again. What the old one left is overdue.
        for (Event& event : events_) event.tick = 0;
        for (VarietyChange& change : variety_changes_) change.tick = 0;
    }
    newest_tick_ = changes.tick;
    const auto enqueue = [&](std::list<Event>& from, std::list<Event>::iterator event) {
        event->tick = changes.tick;
        events_.splice(events_.end(), from, event);
    };
    for (const ReleasedPatch& released : changes.released) {
        const std::unique_ptr<Ticket> ticket(ticket_of(released.handle));
        ticket->release_event->patch->released = true;
        if (ticket->show.empty()) enqueue(shown_, ticket->release_event);
    }
    for (const ShownPatch& shown : changes.shown) {
        Ticket& ticket = *ticket_of(shown.handle);
        enqueue(ticket.show, ticket.show.begin());
        shown_.splice(shown_.end(), ticket.release);
    }
    note_varieties(changes.tick, std::move(changes.varieties));
    if (closed_) events_.clear();
}

void Intake::note_varieties(std::uint64_t tick, Varieties varieties) noexcept {
    if (!varieties || varieties == newest_varieties_) return;
    newest_varieties_ = varieties;
    variety_change_count_ = std::min(variety_change_count_ + 1, variety_changes_.size());
    variety_changes_[variety_change_count_ - 1] = {tick, std::move(varieties)};
}

Intake::Arrivals Intake::take(std::uint64_t tick) {
    const std::lock_guard lock(mutex_);
    const auto is_later = [&](const auto& item) { return item.tick > tick; };
    Arrivals arrivals;
    arrivals.events.splice(arrivals.events.end(), events_, events_.begin(),
                           std::find_if(events_.begin(), events_.end(), is_later));
    while (variety_change_count_ > 0 && !is_later(variety_changes_[0])) {
        arrivals.varieties = std::move(variety_changes_[0].varieties);
        std::rotate(variety_changes_.begin(), variety_changes_.begin() + 1, variety_changes_.end());
        --variety_change_count_;
    }
    return arrivals;
}

void Intake::report_count(const std::shared_ptr<StagedPatch>& patch, std::uint32_t count) {
    const std::lock_guard lock(mutex_);
    reports_.push_back({patch, {patch->id, count, stored_bytes(patch->clusters, count)}});
}

void Intake::mark_lost(StagedPatch& patch) noexcept {
    patch.dropped = true;
    patch.upload.reset();
    patch.loss_unreported = true;
    losses_unreported_ = true;
}

void Intake::report_lost(StagedPatch& patch) noexcept {
    const std::lock_guard lock(mutex_);
    mark_lost(patch);
}

std::size_t Intake::report_all_lost() noexcept {
    const std::lock_guard lock(mutex_);
    for (const Event& event : shown_) mark_lost(*event.patch);
    return shown_.size();
}

void Intake::take_reports(std::vector<PatchReport>& reports) {
    const std::lock_guard lock(mutex_);
    for (const Report& entry : reports_) {
        // Another system may by now be using a released patch's id.
        if (!entry.patch->released) reports.push_back(entry.report);
    }
    reports_.clear();
    if (!losses_unreported_) return;
    for (const Event& event : shown_) {
        if (!event.patch->loss_unreported) continue;
        reports.push_back({.id = event.patch->id, .lost = true});
        event.patch->loss_unreported = false;
    }
    losses_unreported_ = false;
}

void Intake::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    events_.clear();
}

}  // namespace sward::gpu
