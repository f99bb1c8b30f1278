#include "scheduler/tick.hpp"

#include <utility>

#include "scheduler/budget.hpp"
#include "scheduler/handover.hpp"
#include "scheduler/presenter.hpp"
#include "scheduler/refresher.hpp"
#include "scheduler/streaming.hpp"

namespace sward::detail {
namespace {

void read_views(State& state) {
    double step = state.eyes.size() == state.views.size() ? 0 : unlimited;
    state.eyes.resize(state.views.size());
    for (std::size_t i = 0; i < state.views.size(); ++i) {
        const View& view = state.views[i];
        const Eye eye{view.position, view.distance_scale, 1 / (view.distance_scale * view.distance_scale)};
        step = std::max(step, step_between(std::exchange(state.eyes[i], eye), eye));
    }
    constexpr double longest_step = 1000;  // so that the sum stays exact enough
    state.queue_outdated = state.queue_outdated || step > 0;
    state.bands_jumped = step > longest_step;
    state.travel += step;
}

void read_plan(State& state) {
    const PatchContent content = state.renderer ? state.renderer->content() : state.content;
    if (!state.plan_outdated && content == state.content) return;
    const std::span<const GrassType> types = state.renderer ? state.types : std::span<const GrassType>{};
    auto plan = std::make_shared<const Plan>(make_plan(state.grid, types, state.settings, content, *state.plan));
    if (!same_varieties(*plan, *state.plan)) clear_grass(state);
    const std::shared_ptr<const Plan> old = std::exchange(state.plan, std::move(plan));
    state.content = content;
    state.plan_outdated = false;
    state.bands_jumped = true;
    if (state.plan->recipes == old->recipes) return;

    state.queue_outdated = true;
    state.chunks.for_each_site([&](Site& site) {
        if (state.plan->recipes[site.variety] == old->recipes[site.variety]) return;
        if (!site.recipe()) return site.set_known_bytes(std::nullopt);
        site.set_stale(true);
        // A job that is already running is let finish, or a slider in motion would cancel every build.
        if (!site.job()) request(state, site);
    });
}

void wake_workers(State& state) {
    const ProfilerZone zone(state.profiler.get(), "sward.wake");
    if (const auto error = state.queue->wake()) state.note_failure("the executor", *error);
}

void gather_changes(State& state, const Pace& pace) {
    read_views(state);
    read_plan(state);
    apply_reports(state);
    update_wanted(state);
    collect(state);
    balance(state);
    start_due_refreshes(state);
    if (!state.groups.empty() && state.groups.front().batch <= state.due) wake_workers(state);
    show_refreshes(state, pace.edit_ms);
    // Between one refresh and the next, so that constant editing leaves streaming a moment in every tick.
    update_handovers(state);
    accept(state, pace.accept_ms);
}

void start_work(State& state, const Pace& pace) {
    start_next_refreshes(state);
    dispatch(state);
    if (state.executor) return wake_workers(state);
    const Allowance allowance(state, pace.accept_ms);
    while (state.queue->help({}) == BuildQueue::Help::progress && allowance.lasts()) continue;
}

void write_log(State& state) {
    const Failures failures = std::exchange(state.failures, {});
    if (!state.log) return;
    if (failures.count > 0) {
        const std::string more = failures.count > 1 ? " (and " + std::to_string(failures.count - 1) + " more)" : "";
        state.log->write(LogLevel::warning, "will try again: " + failures.first + more);
    }
    // At the limit the shortfall comes and goes as the views move, and one message is enough.
    constexpr std::int64_t quiet_ticks = 600;
    if (state.census.denied == 0) return;
    const std::optional<std::int64_t> last = std::exchange(state.budget.last_shortfall, state.tick);
    if (!last || state.tick > *last + quiet_ticks) {
        state.log->write(LogLevel::warning, "grass.memory_budget_mb is used up: the farthest grass goes without");
    }
}

void take_stats(State& state) {
    const Census& census = state.census;
    const Ledger::Totals totals = state.queue->ledger().totals();
    const BuildQueue::Load load = state.queue->load();
    Stats& stats = state.stats;
    stats.tick = static_cast<std::uint64_t>(state.tick);
    stats.chunks = state.chunks.size();
    stats.cells_wanted = census.wanted;
    stats.cells_built = census.built;
    stats.cells_in_flight = census.with_job - census.failing;
    stats.cells_failed = census.failing;
    stats.cells_over_budget = census.denied;
    stats.chunks_refreshing = 0;
    for (const Group& group : state.groups) stats.chunks_refreshing += group.chunks.size();
    stats.chunks_edited = state.edited.size();
    stats.patches = totals.shown;
    stats.instances = totals.instances;
    stats.handles = totals.handles;
    stats.bytes = state.queue->ledger().bytes();
    stats.builds = load.builds;
    stats.diffs = load.diffs;
}

/// Only an allocation can throw in a tick. Starting afresh needs none, and frees the most memory.
template <class Step>
void run_or_start_afresh(State& state, Status& status, Step&& step) noexcept {
    try {
        step();
    } catch (...) {
        status = current_error();
        ++state.stats.failures;
        clear_grass(state);
        if (state.log) state.log->write(LogLevel::error, "out of memory in a tick: all the grass will be built again");
    }
}

}  // namespace

Status tick(State& state, const Pace& pace) noexcept {
    const ProfilerZone zone(state.profiler.get(), "sward.tick");
    const std::chrono::nanoseconds start = state.now();
    ++state.tick;
    state.was_due = state.due;
    state.due = std::max(state.due, state.tick - std::max(state.settings.show_delay_ticks, 1));
    state.stats.chunks_visited = 0;
    state.stats.varieties_walked = 0;

    Status status;
    run_or_start_afresh(state, status, [&] { gather_changes(state, pace); });
    commit(state);
    run_or_start_afresh(state, status, [&] {
        start_work(state, pace);
        write_log(state);
    });
    take_stats(state);
    state.stats.tick_ms = state.ms_since(start);
    return status;
}

void clear_grass(State& state) noexcept {
    abandon_handovers(state);
    for (std::size_t row = 0; row < state.chunks.size(); ++row) {
        Chunk& chunk = state.chunks[row];
        cancel_refresh(state, chunk);
        chunk.pages.clear();
        state.chunks.update_row(chunk);
    }
    state.groups.clear();
    std::erase_if(state.edited, [](const Chunk* chunk) { return chunk->edits.empty(); });
    state.requested.clear();
    state.retries.clear();
    state.results.clear();
    state.reports.clear();
    state.to_show.clear();
}

void change_renderer(State& state, std::shared_ptr<Renderer> renderer) noexcept {
    clear_grass(state);
    state.queue->builder().set_renderer(renderer.get());
    const std::shared_ptr<Renderer> old = std::exchange(state.renderer, std::move(renderer));
    state.plan_outdated = true;
    if (!old) return;
    Changes changes{.tick = static_cast<std::uint64_t>(state.tick), .varieties = state.plan->varieties};
    state.queue->ledger().release_all(changes);
    old->commit(std::move(changes));
}

}  // namespace sward::detail
