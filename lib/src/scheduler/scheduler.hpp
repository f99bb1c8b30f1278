#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/budget/budget.hpp"
#include "scheduler/edits/edits.hpp"
#include "scheduler/edits/handovers.hpp"
#include "scheduler/planner.hpp"
#include "scheduler/work/jobs.hpp"
#include "scheduler/work/presenter.hpp"

namespace sward::detail {

class ChangeLog;

/// What a tick may spend.
struct Pace {
    double accept_ms = 0;
    double edit_ms = 0;
    int max_attempts = std::numeric_limits<int>::max();  // at a build, in a row
};

/// Holds the parts, and hands what each decides to the next. Its own state is the count of ticks and strokes.
class Scheduler {
public:
    /// For `settle`.
    struct Progress {
        std::uint64_t version = 0;  // changes whenever anything has happened
        bool working = false;
        bool stalled = false;
        bool complete = false;  // nothing more can be shown
        SettleEnd outcome = SettleEnd::settled;
    };

    Scheduler(SystemDesc&& desc, ConditionMap& condition, ChangeLog& change_log);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    ~Scheduler();

    Planner& planner() { return planner_; }
    const Planner& planner() const { return planner_; }
    Views& views() { return views_; }
    const Terrain& terrain() const { return terrain_; }
    BuildQueue& queue() const { return *queue_; }
    Clock* clock() const { return clock_.get(); }
    const Stats& stats() const { return stats_; }

    Result<Revision> replace_chunks(std::span<const ChunkId> old_ids, std::span<const NewChunk> new_chunks);
    Status remove_chunk(ChunkId id);
    Result<Revision> set_surface(ChunkId id, std::shared_ptr<const Surface> surface,
                                 const std::optional<Rect>& changed);
    /// A null exclusion removes the one with the id.
    Status set_exclusion(ExclusionId id, const Exclusion* exclusion);
    void begin_stroke() { ++open_strokes_; }
    /// False if none is open.
    bool end_stroke();
    /// Gives the old renderer its last commit.
    void set_renderer(std::shared_ptr<Renderer> renderer) noexcept;
    /// Whatever failed before gets its attempts afresh.
    void reset_failures() noexcept;

    Status tick(const Pace& pace) noexcept;

    Result<ChunkStatus> chunk_status(ChunkId id) const;
    std::vector<CellStatus> cell_statuses() const;
    Progress progress() const;

private:
    const Plan& plan() const { return *planner_.plan(); }
    bool stroke_holds_edits() const { return open_strokes_ > 0 && !planner_.settings().during_stroke; }
    /// With no view there is no horizon to draw in, so the tables are kept small this way.
    bool has_stopped_finding() const {
        return views_.range().index().views().empty() && cells_.table_bytes() > budget_.most_table_bytes();
    }
    bool is_due(const Chunk& chunk) const { return chunk.added <= timing_.due && !handovers_.holds_back(chunk); }

    // The steps of a tick, in their order.
    void read_inputs();
    void apply_reports();
    void update_cells(const Pace& pace);
    void collect();
    void balance();
    double refresh(const Pace& pace);
    void swap_handovers();
    void accept(const Pace& pace);
    void start_work(const Pace& pace, const Stopwatch& tick_watch);
    void write_log() noexcept;
    void take_stats(const Presenter::Committed& committed) noexcept;

    void start_refreshes(Batch merge_limit, bool may_work_ahead, const Pace& pace, const Allowance& allowance);
    void show_refreshes(const Allowance& allowance);
    void work_on(const Edits::Group& group, const Allowance& allowance);
    void show(Chunk& chunk, Refresh& refresh);
    void evict();
    void wake_workers();

    // What happens to one cell.
    void request(WantedCell& cell) { cell.queue(jobs_.request(cell, plan())); }
    void admit(WantedCell& cell);
    void deny(WantedCell& cell);
    void retier(WantedCell& cell);
    void finish(WantedCell& cell);
    void forget_bytes(WantedCell& cell) noexcept;
    void show(WantedCell& cell, Built& built);
    bool is_up_to_date(const WantedCell& cell) const;
    void note_failure(const WantedCell& cell, const Error& error) noexcept;

    void edit(Terrain::Proposal& proposal);
    void remove(Chunk& chunk) noexcept;
    void end_group(const Edits::Group& group) noexcept;
    void release_garbage() noexcept;
    /// Releases every patch and cancels all work. Chunks keep their ground and their edits.
    void clear_grass() noexcept;

    const std::shared_ptr<BuildQueue> queue_;  // before everything that holds a lease or a job
    const std::shared_ptr<Executor> executor_;
    const std::shared_ptr<Clock> clock_;
    ChangeLog& change_log_;  // for far maps
    Reporter reporter_;
    Planner planner_;
    Terrain terrain_;
    Views views_;
    Presenter presenter_;
    Jobs jobs_;
    Cells cells_;
    Edits edits_;
    Handovers handovers_;
    Budget budget_;

    Edits::Timing timing_;
    Batch newest_chunk_ = -1;
    int open_strokes_ = 0;
    bool is_balanced_ = true;
    std::uint64_t version_at_balance_ = 0;
    std::uint64_t steps_before_tick_ = 0;
    double step_ms_ = 0;  // of the last that a tick took for want of an executor
    std::optional<Tick> last_shortfall_;
    Stats stats_;
};

}  // namespace sward::detail
