#include "scheduler/edits/edits.hpp"

#include <algorithm>
#include <utility>

#include "scheduler/cells/cells.hpp"
#include "scheduler/edits/handovers.hpp"
#include "scheduler/work/presenter.hpp"

namespace sward::detail {
namespace {

// How long past their due tick chunks wait for a neighbour that keeps failing, or is in a handover.
constexpr Tick patience_ticks = 16;

}  // namespace

bool Edits::Group::is_finished() const { return std::ranges::all_of(refreshes, &Refresh::is_finished); }

bool Edits::Group::has_failed() const {
    return std::ranges::any_of(refreshes, [](const RefreshPtr& each) { return each->error().has_value(); });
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

Edits::Pending* Edits::find(const Chunk& chunk) const {
    const auto found = places_.find(&chunk);
    return found == places_.end() ? nullptr : &*found->second;
}

bool Edits::is_edited(const Chunk& chunk) const {
    const Pending* const pending = find(chunk);
    return pending && !pending->edits.empty();
}

bool Edits::any_failing() const {
    return std::any_of(edited_.begin(), edited_.end(), [](const Pending& pending) { return pending.failures > 0; });
}

const Refresh* Edits::refresh_of(const Chunk& chunk) const {
    const Pending* const pending = find(chunk);
    return pending ? pending->refresh.get() : nullptr;
}

void Edits::reserve(Chunk& chunk) {
    if (!find(chunk)) {
        std::list<Pending> one(1);
        one.front().chunk = &chunk;
        places_.emplace(&chunk, one.begin());
        edited_.splice(edited_.end(), one);
    }
    reserve_extra(find(chunk)->edits, 1);
}

void Edits::add(const GroundChange& change, const Timing& timing) noexcept {
    Pending& pending = *find(*change.chunk);
    merge(pending, timing.due);
    // A refresh starts inside a tick, so its edit is never of the present batch.
    std::vector<Edit>& edits = pending.edits;
    if (edits.empty() || edits.back().last != timing.tick) edits.push_back({.first = timing.tick, .last = timing.tick});
    edits.back().add(change);
}

void Edits::forget_if_done(Pending& pending) noexcept {
    if (!pending.edits.empty() || pending.refresh) return;
    const auto entry = places_.find(pending.chunk);
    edited_.erase(entry->second);
    places_.erase(entry);
}

void Edits::merge(Pending& pending, Batch through) noexcept {
    std::vector<Edit>& edits = pending.edits;
    const std::size_t first = pending.refresh ? 1 : 0;
    while (first + 1 < edits.size() && edits[first + 1].last <= through) {
        const std::size_t exclusions_changed = edits[first + 1].exclusions_changed;
        GroundPtr passed = edits[first].absorb(std::move(edits[first + 1]));
        garbage_.put_if_large(std::move(passed), *edits[first].ground, exclusions_changed);
        edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(first + 1));
    }
}

bool Edits::examine(Pending& pending, Round& round) {
    if (std::exchange(pending.round, rounds_) == rounds_) return pending.candidate;
    const Rules& rules = round.rules;
    const Timing& timing = round.timing;
    const bool awaits_handover = round.handovers.holds_back(*pending.chunk);
    pending.candidate = false;
    pending.stuck = awaits_handover || pending.not_before > timing.tick || pending.failures >= rules.max_attempts;
    if (pending.edits.empty()) return false;
    if (!rules.held && !pending.refresh && !awaits_handover && !round.cells.has_wanted_cells(*pending.chunk)) {
        merge(pending, timing.due);
        if (pending.edits.front().last <= timing.due) round.start.bare.push_back(pending.chunk);
        return false;
    }
    merge(pending, rules.merge_limit);
    if (rules.held || (pending.refresh && pending.edits.size() == 1)) return false;
    pending.candidate = !pending.stuck || pending.oldest_waiting().first + patience_ticks >= timing.due;
    return pending.candidate;
}

/// Among the chunks that have waited longest, oldest edit first.
std::vector<Edits::Pending*> Edits::find_candidates(Round& round) {
    constexpr std::size_t most_beyond_the_limit = 256;
    std::vector<Pending*> candidates;
    std::size_t left = static_cast<std::size_t>(round.rules.most_chunks) + most_beyond_the_limit;
    for (auto next = edited_.begin(); next != edited_.end() && left > 0;) {
        Pending& pending = *next++;
        if (examine(pending, round)) candidates.push_back(&pending);
        if (!pending.stuck) --left;
        forget_if_done(pending);  // room was made for an edit that was then refused
    }
    std::sort(candidates.begin(), candidates.end(), [](const Pending* a, const Pending* b) {
        return std::pair(a->oldest_waiting().first, a->chunk->id) < std::pair(b->oldest_waiting().first, b->chunk->id);
    });
    return candidates;
}

/// A candidate and those joined to it, stopping once there are too many. They are candidates no longer.
std::vector<Edits::Pending*> Edits::take_component(Pending& first, Round& round) {
    std::vector<Pending*> component{&first};
    first.candidate = false;
    for (std::size_t i = 0;
         i < component.size() && std::ssize(component) <= round.rules.most_chunks && edited_.size() > 1; ++i) {
        terrain_.chunks().overlapping(grown(component[i]->chunk->rect, edge_tolerance), neighbours_);
        std::sort(neighbours_.begin(), neighbours_.end(), [](const Chunk* a, const Chunk* b) { return a->id < b->id; });
        for (const Chunk* neighbour : neighbours_) {
            Pending* const other = find(*neighbour);
            if (!other || !examine(*other, round) || other->oldest_waiting().last > round.through) continue;
            if (!component[i]->overlaps_in_time(*other, round.through)) continue;
            component.push_back(other);
            other->candidate = false;
        }
    }
    return component;
}

void Edits::start_group(std::span<Pending* const> members, Round& round, const PlanPtr& plan) {
    Group& group = groups_.emplace_back();
    group.chunks.reserve(members.size());
    group.refreshes.reserve(members.size());
    for (Pending* pending : members) {
        merge(*pending, round.through);
        const Edit& edit = pending->edits.front();
        pending->refresh = std::make_shared<Refresh>(terrain_.grid(), *pending->chunk, edit, round.cells, plan);
        group.chunks.push_back(pending->chunk);
        group.refreshes.push_back(pending->refresh);
        group.batch = std::max(group.batch, edit.last);
        round.start.refreshes.push_back(pending->refresh);
    }
}

Edits::Start Edits::start(const Rules& rules, const Timing& timing, const Cells& cells, const Handovers& handovers,
                          const PlanPtr& plan) {
    ++rounds_;
    merged_through_ = std::max(merged_through_, rules.merge_limit);
    Round round{rules, timing, cells, handovers};
    const std::vector<Pending*> candidates = find_candidates(round);
    if (candidates.empty()) return std::move(round.start);
    // One limit for all, or a chunk could start an edit that its neighbour has yet to reach.
    const Batch oldest = candidates.front()->oldest_waiting().last;
    round.through = rules.may_work_ahead ? std::max(merged_through_, oldest) : merged_through_;

    constexpr std::size_t few = 16;
    const auto most = static_cast<std::size_t>(rules.most_chunks);
    std::size_t taken = chunks_refreshing();
    const auto may_go_on = [&] {
        return taken < most && (round.start.refreshes.size() < few || rules.allowance->lasts());
    };
    for (Pending* first : candidates) {
        if (!first->candidate || first->oldest_waiting().last > round.through) continue;
        if (!may_go_on()) break;
        std::vector<Pending*> component = take_component(*first, round);
        if (component.size() > most) {
            // Too many to show together, so they go as they fit, in groups that a tick has time for.
            constexpr std::size_t most_in_a_group = 16;
            std::erase_if(component, [](const Pending* pending) { return pending->refresh || pending->stuck; });
            for (std::span rest(component); !rest.empty() && may_go_on();) {
                const std::size_t count = std::min({rest.size(), most - taken, most_in_a_group});
                start_group(rest.first(count), round, plan);
                taken += count;
                rest = rest.subspan(count);
            }
            continue;
        }
        if (std::ranges::any_of(component, &Pending::stuck)) continue;
        // A component that can't start yet keeps its places, so that later edits can't starve it.
        const auto running = static_cast<std::size_t>(std::count_if(
            component.begin(), component.end(), [](const Pending* each) { return each->refresh != nullptr; }));
        taken += component.size() - running;
        if (running == 0 && taken <= most) start_group(component, round, plan);
    }
    return std::move(round.start);
}

void Edits::advance(Chunk& chunk, const Timing& timing) noexcept {
    Pending& pending = *find(chunk);
    const Edit& edit = pending.edits.front();
    const std::uint64_t on_time = edit.last > timing.was_due ? 1 : 0;
    totals_.on_time += on_time;
    totals_.late += edit.batches - on_time;
    totals_.latency_ticks = static_cast<std::uint64_t>(timing.tick - edit.first);
    totals_.worst_latency_ticks = std::max(totals_.worst_latency_ticks, totals_.latency_ticks);

    garbage_.put_if_large(chunk.show(edit.ground), *edit.ground, edit.exclusions_changed);
    pending.edits.erase(pending.edits.begin());
    pending.failures = 0;
    edited_.splice(edited_.end(), edited_, places_.find(&chunk)->second);
    forget_if_done(pending);
}

void Edits::back_off(const Chunk& chunk, Tick now) noexcept {
    Pending& pending = *find(chunk);
    pending.not_before = after_back_off(now, ++pending.failures);
}

void Edits::end(const Group& group) noexcept {
    for (const Chunk* chunk : group.chunks) {
        Pending& pending = *find(*chunk);
        pending.refresh.reset();
        forget_if_done(pending);
    }
    groups_.erase(
        std::find_if(groups_.begin(), groups_.end(), [&group](const Group& each) { return &each == &group; }));
}

RefreshPtr Edits::remove(const Chunk& chunk) noexcept {
    Pending* const pending = find(chunk);
    if (!pending) return nullptr;
    RefreshPtr refresh = std::move(pending->refresh);
    pending->edits.clear();
    forget_if_done(*pending);
    if (!refresh) return nullptr;
    for (Group& group : groups_) {
        std::erase(group.chunks, &chunk);
        std::erase(group.refreshes, refresh);
    }
    groups_.remove_if([](const Group& group) { return group.chunks.empty(); });
    return refresh;
}

void Edits::reset_failures() noexcept {
    for (Pending& pending : edited_) {
        pending.failures = 0;
        pending.not_before = 0;
    }
}

}  // namespace sward::detail
