// What the host is told: the log, the statistics, and the state of chunks, cells and settling.
#include <utility>

#include "scheduler/scheduler.hpp"

namespace sward::detail {

void Scheduler::write_log() noexcept {
    reporter_.flush();
    for (const std::string& name : planner_.take_lost_names()) {
        const Terrain::TypeUses uses = terrain_.exclusions_naming(name);
        if (uses.count == 0) continue;
        const auto describe = [&] {
            std::string text = "exclusion " + id_text(uses.first);
            if (uses.count > 1) text += " (and " + std::to_string(uses.count - 1) + " more)";
            return text.append(" names the type '")
                .append(name)
                .append("', which is gone: if it was renamed, set the exclusion again with the new name");
        };
        reporter_.warn(describe, "an exclusion names a type that is gone");
    }
    // At the limit the shortfall comes and goes as the views move, and one message is enough.
    constexpr Tick quiet_ticks = 600;
    if (cells_.counts()[CellStage::over_budget] == 0 && budget_.horizon() == unlimited) return;
    const std::optional<Tick> last = std::exchange(last_shortfall_, timing_.tick);
    if (last && timing_.tick <= *last + quiet_ticks) return;
    constexpr std::string_view shortfall = "grass.memory_budget_mb is used up: the farthest grass is left out";
    reporter_.warn([shortfall] { return shortfall; }, shortfall);
}

void Scheduler::take_stats(const Presenter::Committed& committed) noexcept {
    const CellCounts& counts = cells_.counts();
    const Ledger::Totals totals = queue_->ledger().totals();
    const BuildQueue::Load load = queue_->load();
    steps_before_tick_ = load.steps;
    const Edits::Totals& edits = edits_.totals();
    const bool only_horizon = counts[CellStage::over_budget] == 0 && budget_.horizon() != unlimited;
    stats_ = {.tick = static_cast<std::uint64_t>(timing_.tick),
              .chunks_visited = cells_.visits().chunks,
              .varieties_walked = cells_.visits().varieties,
              .patches_shown = committed.shown,
              .patches_released = committed.released,
              .chunks = terrain_.chunks().size(),
              .cells_wanted = counts.wanted(),
              .cells_built = counts.built,
              .cells_in_flight = counts.with_job() - counts.failing,
              .cells_failed = counts.failing,
              .cells_over_budget = counts[CellStage::over_budget],
              .chunks_refreshing = edits_.chunks_refreshing(),
              .chunks_edited = edits_.chunks_edited(),
              .patches = totals.shown,
              .instances = totals.instances,
              .handles = totals.handles,
              .bytes = queue_->ledger().bytes(),
              .nearest_over_budget = only_horizon ? budget_.horizon() : stats_.nearest_over_budget,
              .edit_latency_ticks = edits.latency_ticks,
              .builds = load.builds,
              .diffs = load.diffs,
              .failures = reporter_.failures(),
              .edits_on_time = edits.on_time,
              .edits_late = edits.late,
              .worst_edit_latency_ticks = edits.worst_latency_ticks,
              .bookkeeping_bytes = cells_.table_bytes() + queue_->table_bytes() + totals.spare_bytes +
                                   counts[CellStage::ready] * sizeof(Built),
              .finding_cells = cells_.is_finding()};
}

Result<ChunkStatus> Scheduler::chunk_status(ChunkId id) const {
    const Chunk* const chunk = terrain_.chunks().find(id);
    if (!chunk) return not_resident(id);
    if (!is_due(*chunk)) return ChunkStatus{.newest = chunk->newest().revision};
    const Ground& shown = *chunk->shown();
    return ChunkStatus{chunk->newest().revision, shown.revision, shown.surface, !edits_.is_edited(*chunk)};
}

std::vector<CellStatus> Scheduler::cell_statuses() const {
    const auto state_of = [this](const WantedCell& cell) {
        if (!cell.is_kept()) return CellState::over_budget;
        if (cell.failures() > 0) return CellState::failed;
        if (!cell.is_built()) return CellState::queued;
        const Refresh* const refresh = edits_.refresh_of(chunk_of(cell));
        if (refresh && refresh->is_diffed() &&
            (refresh->dirty(cell.page(), cell.variety(), cell.recipe()) & bit(cell.index())) != 0) {
            return CellState::refreshing;
        }
        if (cell.job()) return CellState::rebuilding;
        return cell.patch() ? CellState::shown : CellState::empty;
    };
    std::vector<CellStatus> statuses;
    statuses.reserve(cells_.counts().wanted());
    cells_.for_each_wanted([&](const WantedCell& cell) {
        const Box box = box_of(cell);
        const double needed = cells_.ladder(cell.variety()).rank_needed(views_.detail().index().distance(box));
        statuses.push_back({chunk_of(cell).id, cell_of(cell), (*plan().varieties)[cell.variety()].id, state_of(cell),
                            box.rect, box.heights, views_.range().index().distance(box),
                            cell.is_built() ? rank_limit_of(cell.tier()) : 0, static_cast<float>(needed)});
    });
    return statuses;
}

Scheduler::Progress Scheduler::progress() const {
    const CellCounts& counts = cells_.counts();
    const BuildQueue::Load load = queue_->load();
    const bool edits_wait = edits_.chunks_edited() > 0;
    const bool busy = (cells_.is_finding() && !has_stopped_finding()) || !is_balanced_;
    Progress progress{counts.version + load.steps, load.working || busy, load.streaming_stalled};
    progress.complete = !busy && counts.with_job() == 0 && edits_.groups().empty() && handovers_.empty() &&
                        !budget_.keeps_extra_room() && !presenter_.has_patches_to_show() &&
                        newest_chunk_ <= timing_.due && (!edits_wait || stroke_holds_edits());
    if (counts.failing > 0 || edits_.any_failing()) {
        progress.outcome = SettleEnd::failed;
    } else if (edits_wait && stroke_holds_edits()) {
        progress.outcome = SettleEnd::held_by_stroke;
    } else if (counts[CellStage::over_budget] > 0 || budget_.horizon() != unlimited || cells_.is_finding() ||
               !progress.complete) {
        progress.outcome = SettleEnd::over_budget;
    }
    return progress;
}

}  // namespace sward::detail
