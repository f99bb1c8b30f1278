#include "scheduler/budget.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "scheduler/handover.hpp"
#include "scheduler/streaming.hpp"

namespace sward::detail {
namespace {

constexpr std::size_t reserve_share = 8;      // an eighth of the budget
constexpr std::int64_t edit_room_ticks = 30;  // that room is kept for after the last refresh
constexpr double anchor_step_in_cells = 0.5;  // that a view moves before cells are ranked anew

struct Allowed {
    std::size_t total = BuildQueue::no_limit;
    std::size_t settled = BuildQueue::no_limit;  // for the patches that stay
    bool some_never_fit = false;                 // a variety's one cell could pass the whole budget
};

struct Ranked {
    double distance = 0;
    Site* site = nullptr;
};

Allowed allowed_bytes(const State& state) {
    if (state.settings.memory_budget_mb == 0) return {};
    Allowed allowed;
    allowed.total = static_cast<std::size_t>(
        std::min(state.settings.memory_budget_mb * (1 << 20), static_cast<double>(BuildQueue::no_limit)));
    std::size_t reserve = std::max(allowed.total / reserve_share, std::min(state.budget.edit_room, allowed.total / 2));
    for (const auto& recipe : state.plan->recipes) {
        if (recipe->most_bytes > allowed.total) {
            allowed.some_never_fit = true;
        } else {
            reserve = std::max(reserve, recipe->most_bytes);
        }
    }
    allowed.settled = allowed.total - reserve;
    return allowed;
}

/// Says whether the anchors moved.
bool follow_views(State& state) {
    const double step = state.grid.cell_size * anchor_step_in_cells;
    const auto close = [step](const Eye& a, const Eye& b) { return step_between(a, b) <= step; };
    std::vector<Eye>& anchors = state.budget.anchors;
    if (std::equal(anchors.begin(), anchors.end(), state.eyes.begin(), state.eyes.end(), close)) return false;
    anchors = state.eyes;
    return true;
}

std::pmr::vector<Ranked> rank(const State& state) {
    std::pmr::vector<Ranked> ranked(state.memory);
    ranked.reserve(state.census.wanted);
    state.chunks.for_each_site([&](Site& site) {
        site.replacement = 0;
        ranked.push_back({distance_squared(state.budget.anchors, site.box), &site});
    });
    std::sort(ranked.begin(), ranked.end(), [](const Ranked& a, const Ranked& b) {
        if (a.distance != b.distance) return a.distance < b.distance;
        return std::tie(a.site->cell, a.site->variety, a.site->chunk.id) <
               std::tie(b.site->cell, b.site->variety, b.site->chunk.id);
    });
    return ranked;
}

void deny(Site& site) {
    site.cancel();
    site.take_patch();
    site.set_failures(0);
    site.set_denied(true);
}

template <class Visit>
void for_each_diffed_refresh(const State& state, Visit&& visit) {
    for (const Group& group : state.groups) {
        for (Chunk* chunk : group.chunks) {
            if (chunk->refresh->diffed) visit(*chunk, *chunk->refresh);
        }
    }
}

/// Denies the farthest cells until the rest fit together with their replacements. Returns where that began.
std::size_t make_room_for_refreshes(State& state, std::span<const Ranked> ranked, std::size_t total) {
    for_each_diffed_refresh(state, [](const Chunk& chunk, const Refresh& refresh) {
        for (const Refresh::Part& part : refresh.parts) {
            Site* const site = chunk.site_at(part.cell, part.variety);
            if (site && !site->denied() && !part.dropped) {
                site->replacement = refresh.plan->recipes[part.variety]->most_bytes;
            }
        }
    });
    std::size_t held = 0;
    std::size_t replacements = 0;
    std::size_t kept = 0;
    for (; kept < ranked.size(); ++kept) {
        const Site& site = *ranked[kept].site;
        held += site.patch().bytes() + (site.has_result() ? site.job()->built.lease.bytes() : 0);
        replacements += site.replacement;
        if (held + replacements > total) break;
    }
    for (const Ranked& entry : ranked.subspan(kept)) deny(*entry.site);
    state.budget.edit_room = std::max(state.budget.edit_room, replacements);

    for_each_diffed_refresh(state, [&state](const Chunk& chunk, Refresh& refresh) {
        state.queue->drop_parts(refresh, [&chunk](const Refresh::Part& part) {
            const Site* const site = chunk.site_at(part.cell, part.variety);
            return !site || site->denied();
        });
    });
    return kept;
}

void keep_nearest(State& state, std::span<const Ranked> ranked, const Allowed& allowed) {
    std::size_t at_least = 0;  // what the cells so far cost if those not yet built are empty
    std::size_t at_most = 0;   // and if they are full
    for (const Ranked& entry : ranked) {
        Site& site = *entry.site;
        const std::size_t most_bytes = state.plan->recipes[site.variety]->most_bytes;
        if (most_bytes > allowed.total) {
            deny(site);
            continue;
        }
        at_least += site.known_bytes().value_or(0);
        at_most += site.known_bytes().value_or(most_bytes);
        if (at_least > allowed.settled) {
            deny(site);
        } else if (site.denied() && at_most <= allowed.total) {
            request(state, site);
            site.set_denied(false);
        }
    }
}

void report_shortfall(State& state, std::span<const Ranked> ranked) {
    const auto first = std::find_if(ranked.begin(), ranked.end(), [](const Ranked& r) { return r.site->denied(); });
    state.stats.nearest_over_budget = first == ranked.end() ? 0 : std::sqrt(first->distance);
}

}  // namespace

void balance(State& state) {
    Budget& budget = state.budget;
    if (!state.groups.empty()) budget.last_refresh = state.tick;
    if (state.tick > budget.last_refresh + edit_room_ticks) budget.edit_room = 0;
    const bool moved = follow_views(state);
    const Allowed allowed = allowed_bytes(state);
    state.queue->set_limits({.max_tasks = state.settings.max_tasks,
                             .bytes = allowed.total,
                             .streaming_bytes = allowed.settled + (allowed.total - allowed.settled) / 2});

    const BuildQueue::Load load = state.queue->load();
    const bool overdrawn = state.queue->ledger().bytes() > allowed.total;
    const bool no_room = load.refresh_starved || overdrawn;
    if (no_room || load.streaming_stalled) abandon_handovers(state);

    const Census& census = state.census;
    const bool tight = census.denied > 0 || census.known_bytes > allowed.settled || allowed.some_never_fit;
    const bool changed = moved || census.version != budget.ranked_version || allowed.settled != budget.ranked_limit;
    if (!tight) state.stats.nearest_over_budget = 0;
    if (!no_room && !(tight && changed)) return;

    const ProfilerZone zone(state.profiler.get(), "sward.budget");
    const std::pmr::vector<Ranked> ranked = rank(state);
    std::span<const Ranked> candidates = ranked;
    if (no_room) candidates = candidates.first(make_room_for_refreshes(state, ranked, allowed.total));
    keep_nearest(state, candidates, allowed);
    report_shortfall(state, ranked);
    budget.ranked_limit = allowed.settled;
    // After making room, the cells that were denied for it have to be looked at again.
    budget.ranked_version = no_room ? 0 : census.version;
}

}  // namespace sward::detail
