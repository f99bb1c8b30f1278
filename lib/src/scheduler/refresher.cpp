#include "scheduler/refresher.hpp"

#include <algorithm>
#include <utility>

#include "scheduler/budget.hpp"
#include "scheduler/presenter.hpp"
#include "scheduler/streaming.hpp"

namespace sward::detail {
namespace {

// How long past their due tick chunks wait for a neighbour that keeps failing, or is in a handover.
constexpr std::int64_t patience_ticks = 16;

/// Makes the chunk's oldest edit the ground that it shows.
void advance(State& state, Chunk& chunk) {
    const Edit& edit = chunk.edits.front();
    Stats& stats = state.stats;
    const std::uint64_t on_time = edit.last > state.was_due ? 1 : 0;
    stats.edits_on_time += on_time;
    stats.edits_late += edit.batches - on_time;
    stats.edit_latency_ticks = static_cast<std::uint64_t>(state.tick - edit.first);
    stats.worst_edit_latency_ticks = std::max(stats.worst_edit_latency_ticks, stats.edit_latency_ticks);

    chunk.shown = edit.ground;
    chunk.edits.erase(chunk.edits.begin());
    chunk.failures = 0;
    state.chunks.update_row(chunk);
}

void advance_bare(State& state, Chunk& chunk) {
    chunk.merge_edits(state.due);
    if (chunk.edits.front().last > state.due) return;
    chunk.pages.clear();
    advance(state, chunk);
}

RefreshPtr make_refresh(const State& state, const Chunk& chunk) {
    auto refresh = std::make_shared<Refresh>();
    refresh->before = chunk.shown;
    refresh->after = chunk.edits.front().ground;
    refresh->changed = chunk.edits.front().changed;
    refresh->plan = state.plan;
    for (const auto& entry : chunk.pages) {
        const Page& page = entry.second;
        for (std::size_t variety = 0; variety < page.lanes.size(); ++variety) {
            const Page::Lane& sites = page.lanes[variety];
            Refresh::Lane lane{.cells = page.cells, .variety = variety, .wanted = sites.wanted};
            if (state.census.denied + state.census.stale > 0) {
                for_each_bit(sites.wanted, [&](std::size_t index) {
                    if (sites.sites[index]->denied()) lane.wanted &= ~bit(index);
                    if (sites.sites[index]->stale()) lane.stale |= bit(index);
                });
            }
            if (lane.wanted != 0) refresh->lanes.push_back(lane);
        }
    }
    return refresh;
}

void start_group(State& state, std::span<Chunk* const> chunks, Batch through) {
    Group& group = state.groups.emplace_back();
    group.chunks.reserve(chunks.size());
    group.refreshes.reserve(chunks.size());
    for (Chunk* chunk : chunks) {
        chunk->merge_edits(through);
        chunk->refresh = make_refresh(state, *chunk);
        group.chunks.push_back(chunk);
        group.refreshes.push_back(chunk->refresh);
        group.batch = std::max(group.batch, chunk->edits.front().last);
        state.queue->submit(chunk->refresh);
    }
}

/// The batches of a chunk's waiting edits, up to `through`; empty if it has none that old.
struct Span {
    Batch first = 0;
    Batch last = -1;
};

Span waiting(const Chunk& chunk, Batch through) {
    Span span;
    for (std::size_t i = chunk.refresh ? 1 : 0; i < chunk.edits.size() && chunk.edits[i].last <= through; ++i) {
        if (span.last < span.first) span.first = chunk.edits[i].first;
        span.last = chunk.edits[i].last;
    }
    return span;
}

const Edit& oldest_waiting(const Chunk& chunk) { return chunk.edits[chunk.refresh ? 1 : 0]; }

bool edited_together(const Chunk& a, const Chunk& b, Batch through) {
    if (!grown(a.rect, edge_tolerance).overlaps(b.rect)) return false;
    const Span in_a = waiting(a, through);
    const Span in_b = waiting(b, through);
    return std::max(in_a.first, in_b.first) <= std::min(in_a.last, in_b.last);
}

bool is_stuck(const State& state, const Chunk& chunk) {
    return chunk.handover || chunk.not_before > state.tick || chunk.failures >= state.max_attempts;
}

/// Moves the first candidate and those joined to it out of `candidates`, stopping once there are more than `most`.
std::vector<Chunk*> take_component(std::vector<Chunk*>& candidates, Batch through, std::size_t most) {
    std::vector<Chunk*> component{candidates.front()};
    candidates.erase(candidates.begin());
    for (std::size_t i = 0; i < component.size(); ++i) {
        for (auto other = candidates.begin(); other != candidates.end() && component.size() <= most;) {
            if (edited_together(*component[i], **other, through)) {
                component.push_back(*other);
                other = candidates.erase(other);
            } else {
                ++other;
            }
        }
    }
    return component;
}

/// Deals with the chunks that need no refresh, and returns those with grass and a waiting edit, oldest first.
std::vector<Chunk*> find_candidates(State& state, Batch horizon) {
    std::vector<Chunk*> candidates;
    for (Chunk* chunk : state.edited) {
        if (chunk->edits.empty()) continue;
        if (!chunk->refresh && !chunk->handover && !chunk->has_sites()) {
            advance_bare(state, *chunk);
            continue;
        }
        chunk->merge_edits(horizon);
        if (chunk->refresh && chunk->edits.size() == 1) continue;
        if (is_stuck(state, *chunk) && oldest_waiting(*chunk).first + patience_ticks < state.due) continue;
        candidates.push_back(chunk);
    }
    std::erase_if(state.edited, [](const Chunk* chunk) { return chunk->edits.empty(); });
    std::sort(candidates.begin(), candidates.end(), [](const Chunk* a, const Chunk* b) {
        return std::pair(oldest_waiting(*a).first, a->id) < std::pair(oldest_waiting(*b).first, b->id);
    });
    return candidates;
}

/// Streaming's work for a cell that the refresh found dirty is out of date, and so is what the budget knew of it.
void outdate(State& state, Site& site, const Dirt& dirt) {
    const JobPtr& job = site.job();
    const bool begun = job && job->stage != Job::Stage::requested;
    if (!dirt.dirties(begun ? *job->recipe : *state.plan->recipes[site.variety], site.cell)) return;
    if (!site.recipe()) site.set_known_bytes(std::nullopt);
    if (begun) request(state, site);
}

void show_refresh(State& state, Chunk& chunk) {
    Refresh& refresh = *chunk.refresh;
    advance(state, chunk);
    for (auto& entry : chunk.pages) {
        Page& page = entry.second;
        for_each_cell(common(page.cells, refresh.dirt.bounds()), [&](Cell cell) {
            if (!refresh.dirt.touches(cell)) return;
            const std::size_t index = index_in(page.cells, cell);
            page.measured &= ~bit(index);
            for (const Page::Lane& lane : page.lanes) {
                if ((lane.wanted & bit(index)) != 0) outdate(state, *lane.sites[index], refresh.dirt);
            }
        });
        page.measure(*chunk.shown);
    }
    for (Refresh::Part& part : refresh.parts) {
        Site* const site = chunk.site_at(part.cell, part.variety);
        if (part.dropped || !site || site->denied()) continue;
        show(state, *site, std::move(part.built), refresh.plan->recipes[part.variety]);
    }
}

bool is_finished(const Group& group) {
    return std::all_of(group.refreshes.begin(), group.refreshes.end(),
                       [](const RefreshPtr& refresh) { return refresh->finished.load(); });
}

/// Works on a group, or waits for the workers that are, until it is finished or the time is up.
void finish(State& state, const Group& group, const Allowance& allowance) {
    constexpr double longest_wait_ms = 1000;
    bool made_room = false;
    while (!is_finished(group)) {
        const double left_ms = allowance.left_ms();
        if (left_ms <= 0) return;
        const auto patience = std::chrono::duration<double, std::milli>(std::min(left_ms, longest_wait_ms));
        const auto outcome =
            state.queue->help(group.refreshes, std::chrono::duration_cast<std::chrono::nanoseconds>(patience));
        if (outcome == BuildQueue::Help::timed_out && left_ms <= longest_wait_ms) return;
        if (outcome == BuildQueue::Help::nothing_to_do && !is_finished(group)) {
            if (std::exchange(made_room, true)) return;
            collect(state);
            balance(state);
        }
    }
}

/// Backs off the chunks whose refresh failed, and says whether any did.
bool note_failures(State& state, const Group& group) {
    bool failed = false;
    for (Chunk* chunk : group.chunks) {
        if (!chunk->refresh->error) continue;
        failed = true;
        chunk->not_before = state.after_back_off(++chunk->failures);
        state.note_failure("the refresh of chunk " + id_text(chunk->id), *chunk->refresh->error);
    }
    return failed;
}

void end_refresh(State& state, Chunk& chunk) noexcept {
    state.queue->withdraw(*chunk.refresh);
    chunk.refresh.reset();
}

/// Edits up to `horizon` merge. A later one can still be on time, so it is never merged into another.
void start_refreshes(State& state, Batch horizon, bool may_work_ahead) {
    if (state.edited.empty()) return;
    if (state.stroke_holds_edits()) {
        for (Chunk* chunk : state.edited) chunk->merge_edits(horizon);
        return;
    }
    std::vector<Chunk*> candidates = find_candidates(state, horizon);
    if (candidates.empty()) return;
    // One limit for all, or a chunk could start an edit that its neighbour has yet to reach.
    const Batch through = may_work_ahead ? std::max(horizon, oldest_waiting(*candidates.front()).last) : horizon;
    std::erase_if(candidates, [through](const Chunk* chunk) { return oldest_waiting(*chunk).last > through; });

    const auto most = static_cast<std::size_t>(state.settings.edit_chunks);
    std::size_t taken = 0;
    for (const Group& group : state.groups) taken += group.chunks.size();
    while (!candidates.empty() && taken < most) {
        std::vector<Chunk*> component = take_component(candidates, through, most);
        if (component.size() > most) {
            // Too many to show together, so they go as they fit.
            std::erase_if(component, [&](const Chunk* chunk) { return chunk->refresh || is_stuck(state, *chunk); });
            component.resize(std::min(component.size(), most - taken));
        }
        const auto count = [&component](auto test) {
            return static_cast<std::size_t>(std::count_if(component.begin(), component.end(), test));
        };
        if (component.empty() || count([&](const Chunk* chunk) { return is_stuck(state, *chunk); }) > 0) continue;
        // A component that can't start yet keeps its places, so that later edits can't starve it.
        const std::size_t running = count([](const Chunk* chunk) { return chunk->refresh != nullptr; });
        taken += component.size() - running;
        if (running == 0 && taken <= most) start_group(state, component, through);
    }
}

}  // namespace

void start_due_refreshes(State& state) { start_refreshes(state, state.due, false); }

void start_next_refreshes(State& state) {
    start_refreshes(state, std::max(state.due, state.tick + 1 - std::max(state.settings.show_delay_ticks, 1)), true);
}

void show_refreshes(State& state, double budget_ms) {
    if (state.groups.empty()) return;
    const ProfilerZone zone(state.profiler.get(), "sward.refresh");
    const Allowance allowance(state, budget_ms);
    bool any_shown = false;
    for (auto group = state.groups.begin(); group != state.groups.end();) {
        const bool may_show = group->batch <= state.due && (!any_shown || allowance.lasts());
        if (may_show) finish(state, *group, allowance);
        const bool finished = is_finished(*group);
        const bool failed = finished && note_failures(state, *group);
        if (!failed && !(finished && may_show)) {
            ++group;
            continue;
        }
        for (Chunk* chunk : group->chunks) {
            if (!failed) show_refresh(state, *chunk);
            end_refresh(state, *chunk);
        }
        any_shown = any_shown || !failed;
        group = state.groups.erase(group);
    }
    std::erase_if(state.edited, [](const Chunk* chunk) { return chunk->edits.empty(); });
}

void cancel_refresh(State& state, Chunk& chunk) noexcept {
    if (!chunk.refresh) return;
    for (Group& group : state.groups) {
        std::erase(group.chunks, &chunk);
        std::erase(group.refreshes, chunk.refresh);
    }
    state.groups.remove_if([](const Group& group) { return group.chunks.empty(); });
    end_refresh(state, chunk);
}

}  // namespace sward::detail
