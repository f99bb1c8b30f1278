// One tick: each step asks a part what it has decided, and applies that to the others.
#include <algorithm>
#include <chrono>
#include <unordered_map>
#include <utility>

#include "scheduler/scheduler.hpp"

namespace sward::detail {

Status Scheduler::tick(const Pace& pace) noexcept {
    Profiler* const profiler = queue_->builder().profiler();
    const ProfilerZone zone(profiler, "sward.tick");
    const Stopwatch watch(clock_.get());
    const Tick delay = std::max(planner_.settings().show_delay_ticks, 1);
    timing_ = {timing_.tick + 1, std::max(timing_.due, timing_.tick + 1 - delay), timing_.due};

    // Only an allocation for the tables can throw here. Starting afresh needs none, and frees the most memory.
    Status status;
    const auto run_or_start_afresh = [&](const auto& steps) {
        try {
            steps();
        } catch (...) {
            status = current_error();
            reporter_.note_fresh_start();
            clear_grass();
        }
    };
    double edit_ms_left = 0;
    run_or_start_afresh([&] {
        read_inputs();
        apply_reports();
        update_cells(pace);
        collect();
        balance();
        edit_ms_left = refresh(pace);
        // Between one refresh and the next, so that constant editing leaves streaming a moment in every tick.
        swap_handovers();
        accept(pace);
    });
    const Presenter::Committed committed = [&] {
        const ProfilerZone commit_zone(presenter_.renderer() ? profiler : nullptr, "sward.commit");
        return presenter_.commit(timing_.tick, plan());
    }();
    run_or_start_afresh([&] {
        constexpr double least_ms = 0.25;
        start_refreshes(std::max(timing_.due, timing_.tick + 1 - delay), true, pace,
                        Allowance(presenter_, std::max(edit_ms_left, least_ms)));
        start_work(pace, watch);
    });
    write_log();
    take_stats(committed);
    stats_.tick_ms = watch.ms();
    return status;
}

void Scheduler::read_inputs() {
    const PlanPtr old = planner_.update_plan(presenter_.renderer());
    if (old) {
        if (!same_varieties(plan(), *old)) clear_grass();
        queue_->set_plan(planner_.plan());
        budget_.note_change();
    }
    const Detail& detail = presenter_.ask_detail(*plan().varieties);
    planner_.update_ladders(detail.thinning);
    views_.read(detail.viewpoints, planner_.any_thins(), planner_.settings());
    const ViewTracker& range = views_.range();
    if (range.step() > 0 || !range.jumps().empty()) budget_.note_change();
    queue_->set_views(range.index(), range.step(), !range.jumps().empty());
    budget_.review(planner_.settings(), plan(),
                   {timing_.tick, cells_.table_bytes(), !edits_.groups().empty(), !handovers_.empty()});
    if (budget_.tables_are_too_large()) {
        is_balanced_ = range.index().views().empty() || !budget_.draw_horizon_in(cells_.farthest_page());
    } else {
        is_balanced_ = cells_.is_finding() || !budget_.let_horizon_out(plan());
    }
    cells_.set_rules(planner_.plan(), planner_.ladders(), budget_.horizon());

    if (!old || old->recipes == plan().recipes || cells_.counts().wanted() == 0) return;
    cells_.for_each_wanted([&](WantedCell& cell) {
        if (plan().recipes[cell.variety()] == old->recipes[cell.variety()]) return;
        if (!cell.is_built()) return forget_bytes(cell);
        // A job that is already running is let finish, or a slider in motion would cancel every build.
        if (!cell.job()) request(cell);
    });
}

void Scheduler::apply_reports() {
    for (const PatchReport& report : presenter_.take_reports()) {
        WantedCell* const cell = queue_->ledger().owner_of(report.id);
        if (!cell) continue;
        if (!report.lost) {
            cell->report(report.count, report.bytes);
            continue;
        }
        cell->lose(jobs_.request_later(*cell, plan(), timing_.tick, cell->losses() + 1));
        note_failure(*cell, {"patch lost", ErrorKind::failed});
    }
}

void Scheduler::update_cells(const Pace& pace) {
    const ProfilerZone zone(queue_->builder().profiler(), "sward.wanted");
    constexpr double least_ms = 1;
    const Allowance allowance(presenter_, std::max(pace.accept_ms, least_ms));
    for (WantedCell* cell : cells_.update(timing_.tick, planner_.settings().gate).retiered) retier(*cell);

    // Effort is counted as well as timed, so that a small world is found at once however slow the clock says we are.
    constexpr std::size_t least_effort = 1024;
    constexpr std::size_t effort_between_readings = 256;
    constexpr std::size_t most_effort = 65536;
    for (std::size_t effort = 0, next_reading = least_effort; cells_.can_find_more() && effort < most_effort;) {
        if (has_stopped_finding() || (effort >= least_effort && cells_.table_bytes() > budget_.most_table_bytes()))
            break;
        // While some cells are over the budget, it decides whether these are nearer.
        const bool has_room = budget_.has_room(cells_.counts());
        const Cells::WalkResult& result = cells_.find_more();
        for (WantedCell* cell : result.retiered) retier(*cell);
        for (WantedCell* cell : result.found) {
            if (!handovers_.empty()) handovers_.note_found(*cell);
            if (has_room && !budget_.oversized()[cell->variety()]) admit(*cell);
        }
        effort += result.effort;
        if (effort < next_reading) continue;
        if (!allowance.lasts()) break;
        next_reading = effort + effort_between_readings;
    }
}

void Scheduler::collect() {
    jobs_.collect();
    while (Job* const job = jobs_.next_ended()) {
        WantedCell& cell = *job->owner;
        if (has_failed(job->result)) {
            note_failure(cell, error_of(job->result));
            cell.fail();
            jobs_.retry(*job, timing_.tick, cell.failures());
        } else {
            jobs_.keep(*job);
            finish(cell);
        }
    }
}

void Scheduler::balance() {
    const CellCounts& counts = cells_.counts();
    if (const VarietySet& oversized = budget_.oversized(); oversized != cells_.oversized() && oversized.any()) {
        cells_.for_each_wanted([&](WantedCell& cell) {
            if (!cell.is_kept() || !oversized[cell.variety()]) return;
            deny(cell);
            handovers_.note_denied(cell);
        });
    }
    cells_.set_oversized(budget_.oversized());
    stats_.nearest_over_budget = 0;
    if (budget_.has_room(counts)) {
        cells_.stop_ranking();
    } else {
        const ProfilerZone zone(queue_->builder().profiler(), "sward.budget");
        // The rest can wait for later ticks, unless the budget is passed: `evict` sees to that.
        constexpr int most_decisions = 2048;
        Ranking& ranking = cells_.ranking();
        std::vector<const WantedCell*> successors;
        int decisions = 0;
        for (; decisions < most_decisions; ++decisions) {
            const std::optional<Budget::Decision> decision = budget_.decide(counts, ranking);
            if (!decision) break;
            decision->keep ? admit(*decision->cell) : deny(*decision->cell);
            if (!decision->keep && decision->cell->is_awaited()) successors.push_back(decision->cell);
        }
        // Only now, since a later decision may have admitted another successor of the same old patch.
        for (const WantedCell* successor : successors) handovers_.note_denied(*successor);
        is_balanced_ = is_balanced_ && decisions < most_decisions;
    }

    queue_->set_limits(budget_.limits(counts));
    const BuildQueue::Load load = queue_->load();
    const bool overdrawn = queue_->ledger().bytes() > budget_.limits(counts).bytes;
    if (!handovers_.empty() && (load.streaming_stalled || load.refresh_starved || overdrawn)) {
        handovers_.break_up();
        swap_handovers();
        // Reports will free memory however long they take.
        const bool is_stuck =
            counts.version == version_at_balance_ && counts.unreported == 0 && handovers_.any_in_pieces(timing_.due);
        if (is_stuck) budget_.widen_room_for_handovers();
    }
    if (load.refresh_starved || overdrawn) evict();
    version_at_balance_ = counts.version;
    if (counts[CellStage::over_budget] > 0) stats_.nearest_over_budget = cells_.ranking().nearest_shortfall();
}

/// Denies the farthest cells until what is held fits, together with the replacements that refreshes have yet to build.
void Scheduler::evict() {
    const ProfilerZone zone(queue_->builder().profiler(), "sward.budget");
    std::unordered_map<const WantedCell*, std::pair<Refresh*, std::size_t>> parts;
    std::size_t replacements = 0;
    std::size_t unbuilt = 0;
    for (const Edits::Group& group : edits_.groups()) {
        for (std::size_t i = 0; i < group.chunks.size(); ++i) {
            Refresh& refresh = *group.refreshes[i];
            if (!refresh.is_diffed()) continue;
            const std::size_t next = queue_->next_part(refresh);
            for (std::size_t index = 0; index < refresh.parts().size(); ++index) {
                const Refresh::Part& part = refresh.parts()[index];
                const WantedCell* const cell = cells_.find(*group.chunks[i], part.cell, part.variety);
                if (!cell || !cell->is_kept()) queue_->drop_part(refresh, index);
                if (part.dropped) continue;
                parts.emplace(cell, std::pair(&refresh, index));
                replacements += refresh.most_bytes(index);
                unbuilt += index >= next ? refresh.most_bytes(index) : 0;
            }
        }
    }
    const auto is_short = [&] { return queue_->ledger().bytes() + unbuilt > budget_.limits(cells_.counts()).bytes; };
    if (is_short()) handovers_.release_orphans();
    while (is_short()) {
        const std::optional<RankedCell> farthest = cells_.ranking().find(Ranking::End::farthest_kept);
        if (!farthest) break;
        deny(*farthest->cell);
        handovers_.note_denied(*farthest->cell);
        const auto part = parts.find(farthest->cell);
        if (part == parts.end()) continue;
        const auto [refresh, index] = part->second;
        replacements -= refresh->most_bytes(index);
        if (queue_->drop_part(*refresh, index)) unbuilt -= refresh->most_bytes(index);
    }
    budget_.keep_room_for_edits(replacements);
    queue_->set_limits(budget_.limits(cells_.counts()));
}

/// Returns what is left of the edit budget.
double Scheduler::refresh(const Pace& pace) {
    if (edits_.chunks_edited() == 0) return pace.edit_ms;
    const ProfilerZone zone(queue_->builder().profiler(), "sward.refresh");
    const Allowance allowance(presenter_, pace.edit_ms);
    start_refreshes(timing_.due, false, pace, allowance);
    show_refreshes(allowance);
    return allowance.left_ms();
}

void Scheduler::start_refreshes(Batch merge_limit, bool may_work_ahead, const Pace& pace, const Allowance& allowance) {
    if (edits_.chunks_edited() == 0) return;
    const Edits::Rules rules{merge_limit,       may_work_ahead, stroke_holds_edits(), planner_.settings().edit_chunks,
                             pace.max_attempts, &allowance};
    const Edits::Start start = edits_.start(rules, timing_, cells_, handovers_, planner_.plan());
    for (const RefreshPtr& refresh : start.refreshes) queue_->submit(refresh);
    for (Chunk* chunk : start.bare) {
        edits_.advance(*chunk, timing_);
        cells_.forget_heights(*chunk);
    }
}

void Scheduler::show_refreshes(const Allowance& allowance) {
    const std::list<Edits::Group>& groups = edits_.groups();
    if (groups.empty()) return;
    if (groups.front().batch <= timing_.due) wake_workers();
    bool any_shown = false;
    for (auto next = groups.begin(); next != groups.end();) {
        const Edits::Group& group = *next++;
        const bool may_show = group.batch <= timing_.due && (!any_shown || allowance.lasts());
        if (may_show) work_on(group, allowance);
        if (!group.is_finished()) continue;
        const bool failed = group.has_failed();
        if (!failed && !may_show) continue;
        for (std::size_t i = 0; i < group.chunks.size(); ++i) {
            Chunk& chunk = *group.chunks[i];
            if (const std::optional<Error>& error = group.refreshes[i]->error()) {
                edits_.back_off(chunk, timing_.tick);
                reporter_.fail([&chunk] { return "the refresh of chunk " + id_text(chunk.id); }, *error);
            }
            if (!failed) show(chunk, *group.refreshes[i]);
        }
        any_shown = any_shown || !failed;
        end_group(group);
    }
}

/// Works on a group, or waits for the workers that are, until it is finished or the time is up.
void Scheduler::work_on(const Edits::Group& group, const Allowance& allowance) {
    constexpr double longest_wait_ms = 1000;
    bool has_evicted = false;
    while (!group.is_finished()) {
        const double left_ms = allowance.left_ms();
        if (left_ms <= 0) return;
        const auto patience = std::chrono::duration<double, std::milli>(std::min(left_ms, longest_wait_ms));
        const auto outcome =
            queue_->help(group.refreshes, std::chrono::duration_cast<std::chrono::nanoseconds>(patience));
        if (outcome == BuildQueue::Help::timed_out && left_ms <= longest_wait_ms) return;
        if (outcome == BuildQueue::Help::nothing_to_do && !group.is_finished()) {
            if (std::exchange(has_evicted, true)) return;
            evict();
        }
    }
}

void Scheduler::show(Chunk& chunk, Refresh& refresh) {
    const Range heights_before = chunk.shown()->heights;
    edits_.advance(chunk, timing_);
    cells_.note_new_heights(chunk, heights_before);
    for (Page* page : cells_.pages_under(chunk, refresh.reach())) {
        const Refresh::Difference difference = refresh.difference(*page);
        cells_.remeasure(*page, difference.ground);
        // Streaming's work for a dirty cell is out of date, and so is what the budget knew of it.
        for (std::size_t variety = 0; variety < page->lanes().size(); ++variety) {
            for_each_bit(page->lanes()[variety].wanted & difference.anything, [&](std::size_t index) {
                WantedCell& cell = page->at(index, variety);
                if (cell.stage() == CellStage::shown) return;
                const PlanSerial recipe = plan().recipes[variety]->serial;
                const bool may_be_older = cell.job() && cell.job()->recipe != recipe;
                if (!may_be_older && (refresh.dirty(*page, variety, recipe) & bit(index)) == 0) return;
                const bool backs_off = cell.stage() == CellStage::failed && cell.job()->stage == Job::Stage::held;
                if (cell.job() && !backs_off) request(cell);
                if (!cell.is_built()) forget_bytes(cell);
            });
        }
    }
    for (Refresh::Part& part : refresh.parts()) {
        WantedCell* const cell = cells_.find(chunk, part.cell, part.variety);
        if (!part.built || !cell || !cell->is_kept()) continue;
        if (cell->is_awaited()) {
            cell->queue(jobs_.adopt(*cell, plan(), std::move(part.built)));
            finish(*cell);
        } else {
            show(*cell, *part.built);
        }
    }
}

void Scheduler::swap_handovers() {
    if (handovers_.empty()) return;
    for (WantedCell* cell : handovers_.swap(timing_.due, views_.range().index(), plan(), edits_)) {
        show(*cell, *cell->job()->result);
    }
}

/// Shows the longest-waiting result, then more while the time lasts.
void Scheduler::accept(const Pace& pace) {
    Job* job = jobs_.first_result();
    if (!job) return;
    const ProfilerZone zone(queue_->builder().profiler(), "sward.accept");
    const Allowance allowance(presenter_, pace.accept_ms);
    for (; job; job = job->next) {
        WantedCell* const cell = job->owner;
        if (!cell || cell->is_awaited() || !is_due(chunk_of(*cell)) || !agrees_with_refresh(*cell, edits_)) continue;
        // An empty cell costs the renderer nothing, so it isn't the one result that a tick always shows.
        const bool visible = job->result->lease || cell->patch();
        show(*cell, *job->result);
        if (visible && !allowance.lasts()) break;
    }
    jobs_.sweep_results(job);
}

void Scheduler::start_work(const Pace& pace, const Stopwatch& tick_watch) {
    // The last resort, for a host with no workers that changes no more ground.
    constexpr Tick longest_garbage_wait = 256;
    queue_->garbage().seal(timing_.tick);
    queue_->garbage().release(timing_.tick - longest_garbage_wait);

    jobs_.dispatch(timing_.tick, pace.max_attempts);
    if (executor_) return wake_workers();

    // A tick that has worked on a refresh has made its progress, and may have less than the accept budget left.
    const bool has_worked = queue_->load().steps != steps_before_tick_;
    const double left_ms = has_worked ? pace.accept_ms + pace.edit_ms - tick_watch.ms() : unlimited;
    const Stopwatch watch(clock_.get());
    // Each step is expected to take as long as the one before.
    if (step_ms_ > left_ms) return;
    for (double spent = 0; queue_->help({}) == BuildQueue::Help::progress;) {
        step_ms_ = watch.ms() - spent;
        spent += step_ms_;
        if (spent >= pace.accept_ms || spent + step_ms_ > left_ms) break;
    }
}

void Scheduler::wake_workers() {
    const ProfilerZone zone(queue_->builder().profiler(), "sward.wake");
    if (const auto error = queue_->wake()) reporter_.fail([] { return "the executor"; }, *error);
}

}  // namespace sward::detail
