#include "store/intake.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "store/pages.hpp"
#include "sward/detail/errors.hpp"

namespace sward::gpu {
namespace {

/// What a handle points to. It holds the patch's two events ready made, so that `commit` allocates nothing.
struct Ticket {
    std::list<Intake::Event> show;
    std::list<Intake::Event> release;
    std::list<Intake::Event>::iterator release_event;  ///< It moves to the intake's list when the patch is shown.
};

Ticket* ticket_of(PatchHandle handle) { return reinterpret_cast<Ticket*>(static_cast<std::uintptr_t>(handle)); }

/// A render thread is a few ticks behind, and draws what each showed. Beyond this, nothing is being drawn.
constexpr std::uint64_t ticks_kept = 8;
constexpr std::uint64_t ticks_kept_for_a_render_thread = 600;

/// What an update spends on a patch, on the CPU or the GPU. These are round figures for a modest graphics card.
constexpr double ms_per_patch = 0.002;
constexpr double ms_per_byte = 0.25 / (1 << 20);
constexpr double ms_per_candidate = 0.5e-6;

/// With its share of the pages' spare room.
std::size_t budgeted_bytes(std::size_t clusters, std::size_t instances) {
    const std::size_t bytes = (clusters + instances) * word_bytes;
    return bytes + bytes / spare_share;
}

double leaf_size_of(const Patch& patch) {
    return patch.frame.cell_size * (block_side << patch.leaf_shift) / patch.frame.slots_per_side;
}

layout::uvec4 record_of(const Cluster& leaf, double leaf_size) {
    const auto block = [&](float least, float greatest) {
        return static_cast<std::uint32_t>(0.5 * (least + greatest) / leaf_size);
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
            if (cluster.children == 0) words.push_back(record_of(cluster, leaf_size_of(patch)));
        }
        for (const Instance& instance : patch.instances) {
            words.emplace_back(instance.position, instance.height, instance.gradient, instance.traits);
        }
    }
    *total_ += bytes();
}

std::size_t Upload::bytes() const { return tile ? std::span(tile->words).size_bytes() : std::span(words).size_bytes(); }

Result<Prepared> Intake::prepare(const PatchInfo& info, Patch&& patch) {
    return detail::without_exceptions([&]() -> Result<Prepared> {
        auto staged = std::make_shared<StagedPatch>();
        staged->id = info.id;
        staged->chunk = info.chunk;
        staged->rank_limit = patch.rank_limit;
        staged->leaf_size = static_cast<float>(leaf_size_of(patch));
        staged->frame = patch.frame;
        staged->bounds = patch.bounds;
        staged->count = patch.tile ? patch.tile->capacity : static_cast<std::uint32_t>(patch.instances.size());
        const Upload& upload = staged->upload.emplace(std::move(patch), staged_bytes_);
        staged->clusters =
            upload.tile ? upload.tile->leaves() : static_cast<std::uint32_t>(upload.words.size()) - staged->count;

        auto ticket = std::make_unique<Ticket>();
        ticket->show.push_back({staged, true});
        ticket->release.push_back({staged, false});
        ticket->release_event = ticket->release.begin();
        return Prepared{.handle = static_cast<PatchHandle>(reinterpret_cast<std::uintptr_t>(ticket.release())),
                        .bytes = budgeted_bytes(staged->clusters, staged->count),
                        .provisional = upload.tile.has_value(),
                        .upload_ms = ms_per_patch + ms_per_byte * static_cast<double>(upload.bytes()) +
                                     (upload.tile ? ms_per_candidate * staged->count : 0)};
    });
}

void Intake::commit(Changes&& changes) noexcept {
    const std::lock_guard lock(mutex_);
    // One system's ticks follow one another, and it leaves no patch behind for the next.
    if (changes.varieties && changes.varieties != newest_varieties_)
        sharing_.note_switch(newest_varieties_, changes.varieties, !shown_.empty() && changes.tick != newest_tick_ + 1);
    if (changes.tick < newest_tick_) {
        // A new system counts from the start again. What the old one left is overdue.
        for (Event& event : events_) event.tick = 0;
        for (Event& event : overdue_) event.tick = 0;
        merged_from_ = merged_until_ = 0;
        for (VarietyChange& change : variety_changes_) change.tick = 0;
        condition_.make_all_due();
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
    if (changes.condition && !sharing_.admits(*changes.condition, changes.varieties, !shown_.empty()))
        changes.condition.reset();
    note_varieties(changes.tick, std::move(changes.varieties));
    if (closed_) {
        events_.clear();
    } else {
        condition_.post(changes.tick, std::move(changes.condition), oldest_kept());
    }
    drop_unseen();
}

std::uint64_t Intake::oldest_kept() const noexcept {
    return newest_tick_ - std::min(newest_tick_, follows_ticks_ ? ticks_kept_for_a_render_thread : ticks_kept);
}

void Intake::drop_unseen() noexcept {
    while (!events_.empty() && events_.front().tick < oldest_kept()) {
        const auto event = events_.begin();
        auto& showing = event->patch->overdue_showing;
        if (event->shown || !showing) {
            if (event->shown) showing = event;
            overdue_.splice(overdue_.end(), events_, event);
            continue;
        }
        merged_from_ = merged_until_ == 0 ? (*showing)->tick : std::min(merged_from_, (*showing)->tick);
        merged_until_ = event->tick;
        overdue_.erase(*showing);
        events_.erase(event);
    }
}

void Intake::note_varieties(std::uint64_t tick, Varieties varieties) noexcept {
    if (!varieties || varieties == newest_varieties_) return;
    newest_varieties_ = varieties;
    variety_change_count_ = std::min(variety_change_count_ + 1, variety_changes_.size());
    variety_changes_[variety_change_count_ - 1] = {tick, std::move(varieties)};
}

Intake::Arrivals Intake::take(std::uint64_t tick) {
    const std::lock_guard lock(mutex_);
    follows_ticks_ = tick != std::numeric_limits<std::uint64_t>::max();
    if (tick >= merged_from_) tick = std::max(tick, std::exchange(merged_until_, 0));
    const auto is_later = [&](const auto& item) { return item.tick > tick; };
    Arrivals arrivals;
    arrivals.condition = condition_.take(tick);
    arrivals.transform = transform_;
    arrivals.events.splice(arrivals.events.end(), overdue_, overdue_.begin(),
                           std::find_if(overdue_.begin(), overdue_.end(), is_later));
    for (const Event& event : arrivals.events) event.patch->overdue_showing.reset();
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
    reports_.push_back({patch, {patch->id, count, budgeted_bytes(patch->clusters, count)}});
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

void Intake::describe_detail(std::span<const VarietyInfo> varieties, Detail& detail) {
    const std::lock_guard lock(mutex_);
    requests_->describe(varieties, transform_, detail);
}

Status Intake::take_fault() {
    const std::lock_guard lock(mutex_);
    if (sharing_.take_is_shared()) {
        return Error{
            "two systems are using one renderer, and each hides the other's grass: get the second a renderer of "
            "its own from add_ground"};
    }
    if (condition_.has_gap()) {
        return Error{
            "memory ran out while the condition was committed, so some of it is not drawn: give the system its "
            "renderer again",
            ErrorKind::out_of_memory};
    }
    return {};
}

void Intake::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    overdue_.clear();
    events_.clear();
    condition_ = {};
}

}  // namespace sward::gpu
