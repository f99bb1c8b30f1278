#include "scheduler/scheduler.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "canopy/change_log.hpp"
#include "ground/diff.hpp"

namespace sward::detail {
namespace {

std::pmr::memory_resource* memory_of(const SystemDesc& desc) {
    return desc.memory ? desc.memory : std::pmr::get_default_resource();
}

/// Call it before the change is applied.
Rect reach_of_edit(const GroundChange& change) {
    const Vec2d reach = reach_of_a_sample(*change.chunk->newest().surface, *change.ground->surface);
    return common(change.chunk->rect, grown(*change.surface, std::max(reach.x, reach.z)));
}

}  // namespace

Scheduler::Scheduler(SystemDesc&& desc, ConditionMap& condition, ChangeLog& change_log)
    : queue_(std::make_shared<BuildQueue>(desc, memory_of(desc))),
      executor_(std::move(desc.executor)),
      clock_(std::move(desc.clock)),
      change_log_(change_log),
      reporter_(std::move(desc.log)),
      planner_(desc.grid, std::move(desc.types), desc.settings),
      terrain_(desc.grid),
      views_(desc.grid.cell_size),
      presenter_(std::move(desc.renderer), queue_->ledger(), condition, reporter_, clock_.get()),
      jobs_(*queue_),
      cells_(terrain_.grid(), terrain_.chunks(), views_, reporter_, memory_of(desc)),
      edits_(terrain_, queue_->garbage()),
      handovers_(terrain_.chunks(), cells_) {
    queue_->builder().set_renderer(presenter_.renderer());
}

Scheduler::~Scheduler() {
    set_renderer(nullptr);
    queue_->close();
    queue_->garbage().seal(timing_.tick);
    queue_->garbage().release();
}

Result<Revision> Scheduler::replace_chunks(std::span<const ChunkId> old_ids, std::span<const NewChunk> new_chunks) {
    const Result<Terrain::Replacement> change = terrain_.add_chunks(old_ids, new_chunks, timing_.tick);
    if (!change) return change.error();
    newest_chunk_ = timing_.tick;
    try {
        if (!change->leaving.empty()) {
            Rect left = change->leaving.front()->rect;
            for (const Chunk* chunk : change->leaving) left = enclosing(left, chunk->rect);
            change_log_.note_ground(left);
            for (WantedCell* successor : handovers_.begin(change->leaving, change->arrived, timing_.tick)) {
                if (!successor->is_kept()) admit(*successor);
            }
        }
    } catch (const std::bad_alloc&) {
        reporter_.note_fresh_start();
        clear_grass();
    }
    for (Chunk* chunk : change->leaving) remove(*chunk);
    for (const Chunk* chunk : change->arrived) {
        cells_.add(*chunk);
        change_log_.note_ground(chunk->rect);
    }
    release_garbage();
    return change->revision;
}

Status Scheduler::remove_chunk(ChunkId id) {
    Chunk* const chunk = terrain_.chunks().find(id);
    if (!chunk) return not_resident(id);
    change_log_.note_ground(chunk->rect);
    handovers_.remove(*chunk, true);
    remove(*chunk);
    release_garbage();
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
    if (!proposal) return proposal.error();
    const Rect reach = reach_of_edit(proposal->changes.front());
    edit(*proposal);
    if (reach.min.x <= reach.max.x && reach.min.z <= reach.max.z) change_log_.note_ground(reach);
    return proposal->revision;
}

Status Scheduler::set_exclusion(ExclusionId id, const Exclusion* exclusion) {
    const ExclusionPtr before = terrain_.exclusion(id);
    Result<Terrain::Proposal> proposal = terrain_.new_exclusion(id, exclusion, planner_.types(), timing_.tick);
    if (!proposal) return proposal.error();
    edit(*proposal);
    if (!proposal->exclusion_id) return {};
    for (const ExclusionPtr& each : {before, proposal->exclusion}) {
        if (each) change_log_.note_grass(each->area.bounds());
    }
    return {};
}

void Scheduler::edit(Terrain::Proposal& proposal) {
    for (const GroundChange& change : proposal.changes) edits_.reserve(*change.chunk);
    terrain_.apply(proposal, timing_.tick);
    for (const GroundChange& change : proposal.changes) edits_.add(change, timing_);
    release_garbage();
}

/// A call that changes the ground frees what no worker has, since it is outside every budget of the tick.
void Scheduler::release_garbage() noexcept { queue_->garbage().release(timing_.tick - (executor_ ? 2 : 0)); }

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

void Scheduler::reset_failures() noexcept {
    jobs_.reset_failures();
    cells_.for_each_wanted([](WantedCell& cell) { cell.reset_failures(); });
    edits_.reset_failures();
}

void Scheduler::end_group(const Edits::Group& group) noexcept {
    for (const RefreshPtr& refresh : group.refreshes) queue_->withdraw(*refresh);
    edits_.end(group);
}

void Scheduler::clear_grass() noexcept {
    while (!edits_.groups().empty()) end_group(edits_.groups().front());
    handovers_.clear();
    cells_.clear();
    jobs_.clear();
    presenter_.clear();
}

}  // namespace sward::detail
