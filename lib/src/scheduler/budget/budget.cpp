#include "scheduler/budget/budget.hpp"

#include <algorithm>

namespace sward::detail {
namespace {

constexpr std::size_t reserve_share = 8;  // an eighth of the budget
// Tables up to this share come out of the reserve. Their size depends a little on where the views have been, and then
// the cells that are kept don't.
constexpr std::size_t free_table_share = 32;
// A few pages of tables would fill a smaller budget, so that counts only patches.
constexpr std::size_t least_budget_with_tables = std::size_t{1} << 20;
constexpr Tick room_ticks = 30;  // that room for edits is kept for after the last refresh

std::size_t minus(std::size_t a, std::size_t b) { return a - std::min(a, b); }

}  // namespace

void Budget::review(const Settings& settings, const Plan& plan, const Inputs& inputs) {
    max_tasks_ = settings.max_tasks;
    if (inputs.refreshing) last_refresh_ = inputs.tick;
    if (inputs.tick > last_refresh_ + room_ticks) edit_room_ = 0;
    // Not before, or the cells that it denied would come back and go again for as long as a piece is stuck.
    if (!inputs.handing_over) handover_room_ = 0;

    const bool limited = settings.memory_budget_mb != 0;
    total_ = limited ? static_cast<std::size_t>(settings.memory_budget_mb * (1 << 20)) : BuildQueue::no_limit;
    const bool counts_tables = limited && total_ >= least_budget_with_tables;
    tables_ = counts_tables ? inputs.table_bytes : 0;
    per_cell_ = counts_tables ? BuildQueue::bytes_per_job + Ledger::bytes_per_record : 0;
    if (!counts_tables) horizon_ = unlimited;

    oversized_.reset();
    largest_patch_ = 0;
    for (std::size_t variety = 0; variety < plan.recipes.size(); ++variety) {
        const std::size_t most = plan.recipes[variety]->most_bytes(Tier::full);
        oversized_[variety] = most > total_;
        if (most <= total_) largest_patch_ = std::max(largest_patch_, most);
    }
    const std::size_t free_tables = counts_tables ? total_ / free_table_share : 0;
    const std::size_t tables = std::min(tables_, total_ / 2);
    const std::size_t reserve =
        std::max({total_ / reserve_share, std::min(edit_room_, total_ / 2), largest_patch_ + free_tables});
    usable_ = total_ - tables;
    settled_ = minus(total_, reserve + minus(tables, free_tables));
    kept_limit_ = minus(settled_, handover_room_);
}

std::optional<Budget::Decision> Budget::decide(const CellCounts& counts, Ranking& ranking) const {
    const std::optional<RankedCell> farthest = ranking.find(Ranking::End::farthest_kept);
    if (is_over(counts)) return Decision{farthest->cell, false};
    const std::optional<RankedCell> nearest = ranking.find(Ranking::End::nearest_denied);
    if (!nearest || needs_all_room()) return std::nullopt;

    // A cell that hasn't been built may be empty, or full. It is tried if it fits when empty, and could be built if
    // full.
    const WantedCell& cell = *nearest->cell;
    const std::size_t at_least = cost(counts) + per_cell_ + (cell.bytes_known() ? cell.bytes() : 0);
    const std::size_t at_most = cost(counts) + counts.unknown_bytes + per_cell_ + cell.bytes();
    const bool displaces_others = farthest && nearest->rank < farthest->rank;
    if (displaces_others || (at_least <= kept_limit_ && at_most <= usable_)) return Decision{nearest->cell, true};
    return std::nullopt;
}

BuildQueue::Limits Budget::limits(const CellCounts& counts) const {
    const std::size_t bookkeeping = per_cell_ * counts.kept();
    return {max_tasks_, minus(usable_, bookkeeping), minus(settled_ + minus(usable_, settled_) / 2, bookkeeping)};
}

void Budget::widen_room_for_handovers() {
    handover_room_ = std::min(std::max(2 * handover_room_, largest_patch_), total_);
}

bool Budget::draw_horizon_in(double farthest_page) {
    const double before = horizon_;
    horizon_ = 0.85 * std::min(horizon_, farthest_page);
    horizon_may_grow_ = false;
    return horizon_ < before - 1;
}

bool Budget::let_horizon_out(const Plan& plan) {
    if (horizon_ == unlimited || !horizon_may_grow_ || tables_ > total_ / 6) return false;
    horizon_ = 1.1 * horizon_ + 1;
    const auto is_cut = [this](const Band& band) { return band.discard > horizon_; };
    if (horizon_ > 4 * limits::max_coordinate || std::none_of(plan.bands.begin(), plan.bands.end(), is_cut)) {
        horizon_ = unlimited;
    }
    return true;
}

}  // namespace sward::detail
