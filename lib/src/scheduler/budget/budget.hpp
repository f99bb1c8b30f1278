#pragma once

#include <cstddef>
#include <optional>

#include "scheduler/cells/ranking.hpp"
#include "scheduler/work/build_queue.hpp"

namespace sward::detail {

/// Decides which cells have no patch under `memory_budget_mb`, and the build queue's limits.
///
/// What stays is the longest run of cells, nearest first, whose patches fit in the budget less a reserve. A patch's
/// size is only known once it is built, and the reserve is where that happens, and where replacements wait. The
/// outcome depends on sizes and distances alone, so it is the same in whatever order builds finish.
class Budget {
public:
    struct Inputs {
        Tick tick = 0;
        std::size_t table_bytes = 0;
        bool refreshing = false;
        bool handing_over = false;
    };

    struct Decision {
        WantedCell* cell = nullptr;
        bool keep = false;
    };

    /// Call each tick, before anything else.
    void review(const Settings& settings, const Plan& plan, const Inputs& inputs);

    /// Whether every cell can be kept, so that none has to be ranked.
    bool has_room(const CellCounts& counts) const { return counts[CellStage::over_budget] == 0 && !is_over(counts); }
    const VarietySet& oversized() const { return oversized_; }
    /// The next cell to admit or to deny; nothing once the right ones are kept.
    std::optional<Decision> decide(const CellCounts& counts, Ranking& ranking) const;
    BuildQueue::Limits limits(const CellCounts& counts) const;

    /// A refresh ran short, and its replacements take this much. That is kept free until the edits stop.
    void keep_room_for_edits(std::size_t bytes) { edit_room_ = std::max(edit_room_, bytes); }
    /// A handover can't go on, so more is kept free until none is left.
    void widen_room_for_handovers();
    bool keeps_extra_room() const { return edit_room_ + handover_room_ > 0; }

    /// No cell beyond this is wanted, so that the tables of cells leave room for patches. Usually unlimited.
    double horizon() const { return horizon_; }
    std::size_t most_table_bytes() const { return per_cell_ > 0 ? total_ / 3 : BuildQueue::no_limit; }
    bool tables_are_too_large() const { return tables_ > most_table_bytes(); }
    /// These two say whether the horizon moved.
    bool draw_horizon_in(double farthest_page);
    bool let_horizon_out(const Plan& plan);
    /// The views, the plan or the budget have changed, so a wider horizon may fit.
    void note_change() { horizon_may_grow_ = true; }

private:
    std::size_t cost(const CellCounts& counts) const { return counts.known_bytes + per_cell_ * counts.kept(); }
    bool needs_all_room() const { return handover_room_ > 0 && handover_room_ == total_; }
    bool is_over(const CellCounts& counts) const {
        return cost(counts) > kept_limit_ || (needs_all_room() && counts.kept() > 0);
    }

    int max_tasks_ = 1;
    std::size_t total_ = BuildQueue::no_limit;
    std::size_t tables_ = 0;
    std::size_t per_cell_ = 0;                       // of bookkeeping, for each cell that is kept
    std::size_t usable_ = BuildQueue::no_limit;      // what the tables leave
    std::size_t settled_ = BuildQueue::no_limit;     // and the reserve
    std::size_t kept_limit_ = BuildQueue::no_limit;  // and a handover
    std::size_t largest_patch_ = 0;
    VarietySet oversized_;

    std::size_t edit_room_ = 0;
    Tick last_refresh_ = 0;
    std::size_t handover_room_ = 0;
    double horizon_ = unlimited;
    bool horizon_may_grow_ = false;
};

}  // namespace sward::detail
