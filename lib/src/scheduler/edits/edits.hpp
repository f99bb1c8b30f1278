#pragma once

#include <cstdint>
#include <list>
#include <unordered_map>
#include <vector>

#include "scheduler/edits/refresh.hpp"
#include "scheduler/work/garbage_queue.hpp"

namespace sward::detail {

class Allowance;
class Handovers;

/// The ground that chunks have yet to show, and which of them refresh next and together.
class Edits {
public:
    /// Refreshes of touching chunks, which are shown in one commit.
    struct Group {
        std::vector<Chunk*> chunks;
        std::vector<RefreshPtr> refreshes;  // theirs, in the same order
        Batch batch = 0;                    // the newest among their edits

        bool is_finished() const;
        bool has_failed() const;
    };

    struct Timing {
        Tick tick = 0;
        Batch due = -1;      // batches up to this one may be shown
        Batch was_due = -1;  // and so it stood in the tick before
    };

    struct Rules {
        Batch merge_limit = 0;        // edits up to this merge; a later one can still be on time, so it never does
        bool may_work_ahead = false;  // on the oldest edit, even if it is beyond that
        bool held = false;            // by a stroke
        int most_chunks = 1;
        int max_attempts = 0;
        const Allowance* allowance = nullptr;  // a few refreshes start whatever it says
    };

    struct Start {
        std::vector<Chunk*> bare;  // with no grass, which need no refresh: advance them
        std::vector<RefreshPtr> refreshes;
    };

    struct Totals {
        std::uint64_t on_time = 0;
        std::uint64_t late = 0;
        std::uint64_t latency_ticks = 0;
        std::uint64_t worst_latency_ticks = 0;
    };

    Edits(const Terrain& terrain, GarbageQueue& garbage) : terrain_(terrain), garbage_(garbage) {}

    const std::list<Group>& groups() const { return groups_; }
    std::size_t chunks_edited() const { return edited_.size(); }
    std::size_t chunks_refreshing() const;
    bool is_edited(const Chunk& chunk) const;
    bool any_failing() const;
    /// Null if the chunk has none.
    const Refresh* refresh_of(const Chunk& chunk) const;
    const Totals& totals() const { return totals_; }

    /// After this, `add` can't fail for the chunk.
    void reserve(Chunk& chunk);
    void add(const GroundChange& change, const Timing& timing) noexcept;

    /// Starts refreshes, oldest edit first, as far as the rules allow.
    Start start(const Rules& rules, const Timing& timing, const Cells& cells, const Handovers& handovers,
                const PlanPtr& plan);
    /// Makes the chunk's oldest edit the ground that it shows.
    void advance(Chunk& chunk, const Timing& timing) noexcept;
    void back_off(const Chunk& chunk, Tick now) noexcept;
    /// Call once its refreshes are withdrawn. Edits that weren't advanced go back to waiting.
    void end(const Group& group) noexcept;
    /// Forgets a chunk that is leaving, and returns its refresh, if it has one, to be withdrawn.
    RefreshPtr remove(const Chunk& chunk) noexcept;
    void reset_failures() noexcept;

private:
    struct Pending {
        Chunk* chunk = nullptr;
        std::vector<Edit> edits;  // oldest first; a refresh is building the first
        RefreshPtr refresh;
        int failures = 0;  // of refreshes, in a row
        Tick not_before = 0;

        // While refreshes are being started.
        std::uint64_t round = 0;  // in which these were worked out
        bool candidate = false;
        bool stuck = false;

        const Edit& oldest_waiting() const { return edits[refresh ? 1 : 0]; }
        /// Whether the two have waiting edits from between the same two ticks, up to a batch.
        bool overlaps_in_time(const Pending& other, Batch through) const;
    };

    /// One call of `start`.
    struct Round {
        const Rules& rules;
        const Timing& timing;
        const Cells& cells;
        const Handovers& handovers;
        Batch through = 0;  // the newest batch that a refresh may take
        Start start;
    };

    using Place = std::list<Pending>::iterator;

    Pending* find(const Chunk& chunk) const;
    void forget_if_done(Pending& pending) noexcept;
    void merge(Pending& pending, Batch through) noexcept;
    /// Says whether it has grass and an edit that waits for a refresh.
    bool examine(Pending& pending, Round& round);
    std::vector<Pending*> find_candidates(Round& round);
    std::vector<Pending*> take_component(Pending& first, Round& round);
    void start_group(std::span<Pending* const> members, Round& round, const PlanPtr& plan);

    const Terrain& terrain_;
    GarbageQueue& garbage_;
    std::list<Pending> edited_;  // longest waiting first
    std::unordered_map<const Chunk*, Place> places_;
    std::uint64_t rounds_ = 0;
    Batch merged_through_ = -1;  // the highest merge limit yet; a longer show delay lowers the present one
    std::list<Group> groups_;    // oldest first
    Totals totals_;
    std::vector<Chunk*> neighbours_;
};

}  // namespace sward::detail
