#include "scheduler/edits/edits.hpp"

#include <algorithm>
#include <utility>

#include "scheduler/cells/cells.hpp"
#include "scheduler/edits/handovers.hpp"

namespace sward::detail {
namespace {

// How long past their due tick chunks wait for a neighbour that keeps failing, or is in a handover.
constexpr Tick patience_ticks = 16;

}  // namespace

bool Edits::Group::is_finished() const {
    return std::all_of(refreshes.begin(), refreshes.end(), [](const RefreshPtr& each) { return each->is_finished(); });
}

bool Edits::Group::has_failed() const {
    return std::any_of(refreshes.begin(), refreshes.end(),
                       [](const RefreshPtr& each) { return each->error().has_value(); });
}

bool Edits::Pending::overlaps_in_time(const Pending& other, Batch through) const {
    const auto newest = [through](const Pending& of) {
        return std::find_if(of.edits.rbegin(), of.edits.rend(), [&](const Edit& edit) { return edit.last <= through; })
            ->last;
    };
    return std::max(oldest_waiting().first, other.oldest_waiting().first) <= std::min(newest(*this), newest(other));
}

std::size_t Edits::chunks_refreshing() const {
    std::size_t count = 0;
    for (const Group& group : groups_) count += group.chunks.size();
    return count;
}

bool Edits::is_edited(const Chunk& chunk) const {
    const auto found = edited_.find(chunk.id);
    return found != edited_.end() && !found->second.edits.empty();
}

bool Edits::any_failing() const {
    return std::any_of(edited_.begin(), edited_.end(), [](const auto& entry) { return entry.second.failures > 0; });
}

const Refresh* Edits::refresh_of(const Chunk& chunk) const {
    const auto found = edited_.find(chunk.id);
    return found == edited_.end() ? nullptr : found->second.refresh.get();
}

void Edits::make_room(Chunk& chunk) {
    Pending& pending = edited_[chunk.id];
    pending.chunk = &chunk;
    detail::make_room(pending.edits, 1);
}

void Edits::add(const GroundChange& change, Batch batch) noexcept {
    // A refresh starts inside a tick, so its edit is never of the present batch.
    std::vector<Edit>& edits = edited_.find(change.chunk->id)->second.edits;
    if (edits.empty() || edits.back().last != batch) edits.push_back({.first = batch, .last = batch});
    edits.back().add(change);
}

void Edits::merge(Pending& pending, Batch through) noexcept {
    std::vector<Edit>& edits = pending.edits;
    const std::size_t first = pending.refresh ? 1 : 0;
    while (first + 1 < edits.size() && edits[first + 1].last <= through) {
        const std::size_t exclusions_changed = edits[first + 1].exclusions_changed;
        GroundPtr passed = edits[first].absorb(std::move(edits[first + 1]));
        bin_.put_if_large(std::move(passed), *edits[first].ground, exclusions_changed);
        edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(first + 1));
    }
}

std::vector<Edits::Pending*> Edits::find_candidates(const Rules& rules, const Timing& timing, const Cells& cells,
                                                    const Handovers& handovers, Start& start) {
    std::vector<Pending*> candidates;
    for (auto& [id, pending] : edited_) {
        const bool awaits_handover = handovers.holds_back(*pending.chunk);
        pending.candidate = false;
        if (!rules.held && !pending.refresh && !awaits_handover && !cells.has_wanted_cells(*pending.chunk)) {
            merge(pending, timing.due);
            if (pending.edits.front().last <= timing.due) start.bare.push_back(pending.chunk);
            continue;
        }
        merge(pending, rules.horizon);
        if (rules.held || (pending.refresh && pending.edits.size() == 1)) continue;
        pending.stuck = awaits_handover || pending.not_before > timing.tick || pending.failures >= rules.max_attempts;
        if (pending.stuck && pending.oldest_waiting().first + patience_ticks < timing.due) continue;
        candidates.push_back(&pending);
    }
    std::sort(candidates.begin(), candidates.end(), [](const Pending* a, const Pending* b) {
        return std::pair(a->oldest_waiting().first, a->chunk->id) < std::pair(b->oldest_waiting().first, b->chunk->id);
    });
    return candidates;
}

/// A candidate and those joined to it, stopping once there are more than `most`. They are candidates no longer.
std::vector<Edits::Pending*> Edits::take_component(Pending& first, Batch through, std::size_t most) {
    std::vector<Pending*> component{&first};
    first.candidate = false;
    for (std::size_t i = 0; i < component.size() && component.size() <= most && edited_.size() > 1; ++i) {
        terrain_.chunks().overlapping(grown(component[i]->chunk->rect, edge_tolerance), neighbours_);
        std::sort(neighbours_.begin(), neighbours_.end(), [](const Chunk* a, const Chunk* b) { return a->id < b->id; });
        for (const Chunk* neighbour : neighbours_) {
            const auto found = edited_.find(neighbour->id);
            if (found == edited_.end() || !found->second.candidate) continue;
            if (!component[i]->overlaps_in_time(found->second, through)) continue;
            component.push_back(&found->second);
            found->second.candidate = false;
        }
    }
    return component;
}

void Edits::start_group(std::span<Pending* const> members, Batch through, const Cells& cells, const PlanPtr& plan,
                        Start& start) {
    Group& group = groups_.emplace_back();
    group.chunks.reserve(members.size());
    group.refreshes.reserve(members.size());
    for (Pending* pending : members) {
        merge(*pending, through);
        const Edit& edit = pending->edits.front();
        pending->refresh = std::make_shared<Refresh>(terrain_.grid(), *pending->chunk, edit, cells, plan);
        group.chunks.push_back(pending->chunk);
        group.refreshes.push_back(pending->refresh);
        group.batch = std::max(group.batch, edit.last);
        start.refreshes.push_back(pending->refresh);
    }
}

Edits::Start Edits::start(const Rules& rules, const Timing& timing, const Cells& cells, const Handovers& handovers,
                          const PlanPtr& plan) {
    Start start;
    std::erase_if(edited_, [](const auto& entry) { return entry.second.edits.empty(); });
    const std::vector<Pending*> candidates = find_candidates(rules, timing, cells, handovers, start);
    if (candidates.empty()) return start;
    // One limit for all, or a chunk could start an edit that its neighbour has yet to reach.
    const Batch oldest = candidates.front()->oldest_waiting().last;
    const Batch through = rules.may_work_ahead ? std::max(rules.horizon, oldest) : rules.horizon;
    for (Pending* pending : candidates) pending->candidate = pending->oldest_waiting().last <= through;

    const auto most = static_cast<std::size_t>(rules.most_chunks);
    std::size_t taken = chunks_refreshing();
    for (Pending* first : candidates) {
        if (taken >= most) break;
        if (!first->candidate) continue;
        std::vector<Pending*> component = take_component(*first, through, most);
        if (component.size() > most) {
            // Too many to show together, so they go as they fit.
            std::erase_if(component, [](const Pending* pending) { return pending->refresh || pending->stuck; });
            component.resize(std::min(component.size(), most - taken));
        }
        if (component.empty() || std::ranges::any_of(component, &Pending::stuck)) continue;
        // A component that can't start yet keeps its places, so that later edits can't starve it.
        const auto running = static_cast<std::size_t>(std::count_if(
            component.begin(), component.end(), [](const Pending* each) { return each->refresh != nullptr; }));
        taken += component.size() - running;
        if (running == 0 && taken <= most) start_group(component, through, cells, plan, start);
    }
    return start;
}

void Edits::advance(Chunk& chunk, const Timing& timing) noexcept {
    const auto entry = edited_.find(chunk.id);
    Pending& pending = entry->second;
    const Edit& edit = pending.edits.front();
    const std::uint64_t on_time = edit.last > timing.was_due ? 1 : 0;
    record_.on_time += on_time;
    record_.late += edit.batches - on_time;
    record_.latency_ticks = static_cast<std::uint64_t>(timing.tick - edit.first);
    record_.worst_latency_ticks = std::max(record_.worst_latency_ticks, record_.latency_ticks);

    bin_.put_if_large(chunk.show(edit.ground), *edit.ground, edit.exclusions_changed);
    pending.edits.erase(pending.edits.begin());
    pending.failures = 0;
    if (pending.edits.empty() && !pending.refresh) edited_.erase(entry);
}

void Edits::back_off(const Chunk& chunk, Tick now) noexcept {
    Pending& pending = edited_.find(chunk.id)->second;
    pending.not_before = after_back_off(now, ++pending.failures);
}

void Edits::end(const Group& group) noexcept {
    for (const Chunk* chunk : group.chunks) {
        const auto entry = edited_.find(chunk->id);
        entry->second.refresh.reset();
        if (entry->second.edits.empty()) edited_.erase(entry);
    }
    groups_.erase(
        std::find_if(groups_.begin(), groups_.end(), [&group](const Group& each) { return &each == &group; }));
}

RefreshPtr Edits::remove(const Chunk& chunk) noexcept {
    const auto entry = edited_.find(chunk.id);
    if (entry == edited_.end()) return nullptr;
    RefreshPtr refresh = std::move(entry->second.refresh);
    edited_.erase(entry);
    if (!refresh) return nullptr;
    for (Group& group : groups_) {
        std::erase(group.chunks, &chunk);
        std::erase(group.refreshes, refresh);
    }
    groups_.remove_if([](const Group& group) { return group.chunks.empty(); });
    return refresh;
}

void Edits::forgive_failures() noexcept {
    for (auto& [id, pending] : edited_) {
        pending.failures = 0;
        pending.not_before = 0;
    }
}

}  // namespace sward::detail
