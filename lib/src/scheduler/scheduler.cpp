#include "scheduler/scheduler.hpp"

#include <new>
#include <utility>

namespace sward::detail {
namespace {

std::pmr::memory_resource* memory_of(const SystemDesc& desc) {
    return desc.memory ? desc.memory : std::pmr::get_default_resource();
}

}  // namespace

Scheduler::Scheduler(SystemDesc&& desc, ConditionMap& condition)
    : queue_(std::make_shared<BuildQueue>(desc, memory_of(desc))),
      executor_(std::move(desc.executor)),
      clock_(std::move(desc.clock)),
      reporter_(std::move(desc.log)),
      planner_(desc.grid, std::move(desc.types), desc.settings),
      terrain_(desc.grid),
      views_(desc.grid.cell_size),
      presenter_(std::move(desc.renderer), queue_->ledger(), condition, reporter_, clock_.get()),
      jobs_(*queue_),
      cells_(terrain_.grid(), terrain_.chunks(), views_, reporter_, memory_of(desc)),
      edits_(terrain_, queue_->bin()),
      handovers_(terrain_.chunks(), cells_) {
    queue_->builder().set_renderer(presenter_.renderer());
}

Scheduler::~Scheduler() {
    set_renderer(nullptr);
    queue_->close();
    queue_->bin().seal(timing_.tick);
    queue_->bin().empty();
}

Result<Revision> Scheduler::replace_chunks(std::span<const ChunkId> old_ids, std::span<const NewChunk> new_chunks) {
    const Result<Terrain::Replacement> change = terrain_.add_chunks(old_ids, new_chunks, timing_.tick);
    if (!change) return change.error();
    newest_chunk_ = timing_.tick;
    try {
        if (!change->leaving.empty()) {
            for (WantedCell* heir : handovers_.begin(change->leaving, change->arrived, timing_.tick)) {
                if (!heir->is_kept()) admit(*heir);
            }
        }
    } catch (const std::bad_alloc&) {
        reporter_.note_fresh_start();
        clear_grass();
    }
    for (Chunk* chunk : change->leaving) remove(*chunk);
    for (const Chunk* chunk : change->arrived) cells_.add(*chunk);
    empty_bin();
    return change->revision;
}

Status Scheduler::remove_chunk(ChunkId id) {
    Chunk* const chunk = terrain_.chunks().find(id);
    if (!chunk) return not_resident(id);
    handovers_.remove(*chunk, true);
    remove(*chunk);
    empty_bin();
    return {};
}

void Scheduler::remove(Chunk& chunk) noexcept {
    if (const RefreshPtr refresh = edits_.remove(chunk)) queue_->withdraw(*refresh);
    cells_.remove(chunk);
    budget_.note_change();
    terrain_.remove(chunk);
}

Result<Revision> Scheduler::set_surface(ChunkId id, std::shared_ptr<const Surface> surface,
                                        const std::optional<Rect>& changed) {
    Result<Terrain::Proposal> proposal = terrain_.new_surface(id, std::move(surface), changed);
    if (const Status status = edit(proposal); !status) return status.error();
    return proposal->revision;
}

Status Scheduler::set_exclusion(ExclusionId id, const Exclusion* exclusion) {
    Result<Terrain::Proposal> proposal = terrain_.new_exclusion(id, exclusion, planner_.types(), timing_.tick);
    return edit(proposal);
}

Status Scheduler::edit(Result<Terrain::Proposal>& proposal) {
    if (!proposal) return proposal.error();
    for (const GroundChange& change : proposal->changes) edits_.make_room(*change.chunk);
    terrain_.apply(*proposal, timing_.tick);
    for (const GroundChange& change : proposal->changes) edits_.add(change, timing_);
    empty_bin();
    return {};
}

/// A call that changes the ground frees what no worker has, since it is outside every budget of the tick.
void Scheduler::empty_bin() noexcept { queue_->bin().empty(timing_.tick - (executor_ ? 2 : 0)); }

bool Scheduler::end_stroke() {
    if (open_strokes_ == 0) return false;
    --open_strokes_;
    return true;
}

void Scheduler::set_renderer(std::shared_ptr<Renderer> renderer) noexcept {
    clear_grass();
    queue_->builder().set_renderer(renderer.get());
    presenter_.replace(std::move(renderer), timing_.tick, plan());
    planner_.note_new_renderer();
}

void Scheduler::forgive_failures() noexcept {
    jobs_.forgive_failures();
    cells_.for_each_wanted([](WantedCell& cell) { cell.forgive_failures(); });
    edits_.forgive_failures();
}

void Scheduler::end(const Edits::Group& group) noexcept {
    for (const RefreshPtr& refresh : group.refreshes) queue_->withdraw(*refresh);
    edits_.end(group);
}

void Scheduler::clear_grass() noexcept {
    while (!edits_.groups().empty()) end(edits_.groups().front());
    handovers_.clear();
    cells_.clear();
    jobs_.clear();
    presenter_.clear();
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
