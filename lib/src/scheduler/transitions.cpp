// What happens to one cell, where that takes more than one part.
#include "scheduler/scheduler.hpp"

namespace sward::detail {

void Scheduler::admit(WantedCell& cell) {
    request(cell);
    cells_.note_kept(cell);
}

void Scheduler::deny(WantedCell& cell) {
    cell.deny();
    cells_.note_kept(cell);
}

bool Scheduler::is_up_to_date(const WantedCell& cell) const {
    return cell.recipe() == plan().recipes[cell.variety()]->serial && cell.shows(wanted_tier(cell));
}

void Scheduler::retier(WantedCell& cell) {
    const Tier tier = wanted_tier(cell);
    if (!cell.is_built()) forget_bytes(cell);
    if (!cell.is_kept()) return;
    if (is_up_to_date(cell)) return cell.cancel();
    // A job keeps its place in the queue if it can, and one that has begun on a thinner patch must not replace a
    // denser.
    Job* const job = cell.job();
    if (!job || job->age != age_of(cell) || (tier < job->tier && job->age != 0)) return request(cell);
    job->tier = tier;
}

void Scheduler::finish(WantedCell& cell) {
    cell.finish();
    handovers_.note_ready(cell);
}

void Scheduler::forget_bytes(WantedCell& cell) noexcept {
    // A successor's size stands for the old grass, and a result's is true.
    if (cell.is_awaited() || cell.stage() == CellStage::ready) return;
    cell.set_bytes(plan().recipes[cell.variety()]->most_bytes(wanted_tier(cell)), false);
}

void Scheduler::show(WantedCell& cell, Built& built) {
    presenter_.show(built);
    cell.show(built);
    if (!is_up_to_date(cell)) request(cell);
}

void Scheduler::note_failure(const WantedCell& cell, const Error& error) noexcept {
    const auto describe = [&] {
        const Cell place = cell_of(cell);
        return "chunk " + id_text(chunk_of(cell).id) + ", cell (" + std::to_string(place.x) + ", " +
               std::to_string(place.z) + "), " + plan().names[cell.variety()];
    };
    reporter_.fail(describe, error);
}

}  // namespace sward::detail
