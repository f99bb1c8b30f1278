#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <vector>

#include "scheduler/edits/refresh.hpp"
#include "scheduler/work/bin.hpp"

namespace sward::detail {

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
        Batch horizon = 0;            // edits up to this merge; a later one can still be on time, so it never does
        bool may_work_ahead = false;  // on the oldest edit, even if it is beyond the horizon
        bool held = false;            // by a stroke
        int most_chunks = 1;
        int max_attempts = 0;
    };

    struct Start {
        std::vector<Chunk*> bare;  // with no grass, which need no refresh: advance them
        std::vector<RefreshPtr> refreshes;
    };

    struct Record {
        std::uint64_t on_time = 0;
        std::uint64_t late = 0;
        std::uint64_t latency_ticks = 0;
        std::uint64_t worst_latency_ticks = 0;
    };

    Edits(const Terrain& terrain, Bin& bin) : terrain_(terrain), bin_(bin) {}

    const std::list<Group>& groups() const { return groups_; }
    std::size_t chunks_edited() const { return edited_.size(); }
    std::size_t chunks_refreshing() const;
    bool is_edited(const Chunk& chunk) const;
    bool any_failing() const;
    /// Null if the chunk has none.
    const Refresh* refresh_of(const Chunk& chunk) const;
    const Record& record() const { return record_; }

    /// After this, `add` can't fail for the chunk.
    void make_room(Chunk& chunk);
    void add(const GroundChange& change, Batch batch) noexcept;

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
    void forgive_failures() noexcept;

private:
    struct Pending {
        Chunk* chunk = nullptr;
        std::vector<Edit> edits;  // oldest first; a refresh is building the first
        RefreshPtr refresh;
        int failures = 0;  // of refreshes, in a row
        Tick not_before = 0;

        // While refreshes are being started.
        bool candidate = false;
        bool stuck = false;

        const Edit& oldest_waiting() const { return edits[refresh ? 1 : 0]; }
        /// Whether the two have waiting edits from between the same two ticks, up to a batch.
        bool overlaps_in_time(const Pending& other, Batch through) const;
    };

    void merge(Pending& pending, Batch through) noexcept;
    std::vector<Pending*> find_candidates(const Rules& rules, const Timing& timing, const Cells& cells,
                                          const Handovers& handovers, Start& start);
    std::vector<Pending*> take_component(Pending& first, Batch through, std::size_t most);
    void start_group(std::span<Pending* const> members, Batch through, const Cells& cells, const PlanPtr& plan,
                     Start& start);

    const Terrain& terrain_;
    Bin& bin_;
    std::map<ChunkId, Pending> edited_;
    std::list<Group> groups_;  // oldest first
    Record record_;
    std::vector<Chunk*> neighbours_;
};

}  // namespace sward::detail
