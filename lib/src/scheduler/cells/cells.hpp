#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <vector>

#include "scheduler/cells/finder.hpp"
#include "scheduler/cells/ranking.hpp"
#include "scheduler/cells/views.hpp"
#include "scheduler/reporter.hpp"

namespace sward::detail {

/// Which cells are wanted, and at which tier.
///
/// Each page sleeps until the views have travelled far enough that one of its cells could cross a band or change its
/// tier. So a tick walks only the pages on such an edge, and those near a view that has jumped.
class Cells {
public:
    /// What a walk did, beyond dropping the cells that left. It lasts until the next.
    struct WalkResult {
        std::vector<WantedCell*> found;     // which wait for the budget to admit them
        std::vector<WantedCell*> retiered;  // whose wanted tier has changed
        std::size_t effort = 0;             // about one for each box that was measured and each cell that was found
    };

    struct Visits {
        std::uint64_t chunks = 0;
        std::uint64_t varieties = 0;
    };

    Cells(const Grid& grid, const ChunkTable& chunks, const Views& views, Reporter& reporter,
          std::pmr::memory_resource* memory);
    ~Cells() { clear(); }

    const CellCounts& counts() const { return counts_; }
    const Visits& visits() const { return visits_; }
    std::size_t table_bytes() const { return memory_.bytes(); }
    bool is_finding() const { return !finder_.is_idle(); }
    bool can_find_more() const { return finder_.has_steps(); }
    const TierLadder& ladder(std::size_t variety) const { return ladders_[variety]; }
    /// Of the farthest page from any view, on the plan.
    double farthest_page() const;

    bool has_wanted_cells(const Chunk& chunk) const;
    WantedCell* find(const Chunk& chunk, Cell cell, std::size_t variety) const;
    /// The chunk's measured pages that hold any of some cells, in order of place.
    std::vector<Page*> pages_under(const Chunk& chunk, std::span<const CellRange> ranges) const;

    template <class Visit>
    void for_each_wanted(const Chunk& chunk, Visit&& visit) const {
        if (ChunkPages* const entry = pages_of(chunk)) {
            for (auto& page : entry->pages) page.second.for_each_wanted(visit);
        }
    }
    template <class Visit>
    void for_each_wanted(Visit&& visit) const {
        for (std::size_t row = 0; row < chunks_.size(); ++row) for_each_wanted(chunks_[row], visit);
    }

    /// The plan's set of varieties may change only after `clear`. No cell is wanted beyond `horizon`.
    void set_rules(PlanPtr plan, std::span<const TierLadder> ladders, double horizon);
    /// Follows the views: drops the cells that have left, and changes tiers.
    const WalkResult& update(Tick tick, bool gate);
    /// Finds the cells of the nearest page that has come into range.
    const WalkResult& find_more();
    /// Makes a cell wanted whatever its distance, until an update finds it beyond the discard band.
    WantedCell& want(Chunk& chunk, Cell cell, std::size_t variety, Tier tier);

    /// Starts ranking the cells if it has stopped, and brings it up to date.
    Ranking& ranking();
    /// The varieties that are ranked apart.
    const VarietySet& oversized() const { return oversized_; }
    void set_oversized(const VarietySet& varieties) noexcept { oversized_ = varieties; }
    void stop_ranking() noexcept { ranking_.stop(); }
    /// Call when the budget has admitted or denied a cell.
    void note_kept(WantedCell& cell);

    void add(const Chunk& chunk) noexcept { finder_.add(chunk); }
    /// The chunk shows a new ground, whose heights differ under these cells.
    void remeasure(Page& page, CellMask cells);
    /// Call before that, with the height range of the whole chunk's last ground.
    void note_new_heights(const Chunk& chunk, const Range& before);
    /// A chunk with no wanted cell shows a new ground, which wasn't compared.
    void forget_heights(const Chunk& chunk);
    void remove(const Chunk& chunk) noexcept;
    void clear() noexcept;

private:
    struct ChunkPages {
        std::pmr::map<Cell, Page> pages;
        Tick visited_on = -1;
        VarietySet walked;  // on that tick
        int failures = 0;   // of the surface to give its heights, in a row
        Tick not_before = 0;
    };

    struct Sleeper {
        double until = 0;  // the views' travel
        Page* page = nullptr;

        HeapPlace& place() const { return page->sleeping_place; }
        bool operator<(const Sleeper& other) const { return until < other.until; }
    };

    class Walk;

    /// In no fixed order.
    template <class Visit>
    void for_each_page(Visit&& visit) const {
        for (auto& entry : by_chunk_) {
            for (auto& page : entry.second.pages) visit(page.second);
        }
    }

    ChunkPages* pages_of(const Chunk& chunk) const;
    Page& page_at(Chunk& chunk, Cell place);
    void wake(Page& page) {
        page.tiers_due = -unlimited;
        sleepers_.set({-unlimited, &page});
    }
    void wake_all();
    void wake_near(const ViewTracker& views, double reach);
    void wake_near(const ViewTracker::Jump& jump, const ScaledView& view, double reach, bool ranks);
    void wake_unmeasured();
    void walk_every_chunk();
    void walk(Page& page, bool may_find);
    void measure(Page& page);
    void count_visit(const Page& page, const VarietySet& varieties);
    void erase(Page& page) noexcept;

    const Grid& grid_;
    const ChunkTable& chunks_;
    const Views& views_;
    Reporter& reporter_;
    CountedMemory memory_;

    PlanPtr plan_;
    double horizon_ = unlimited;
    std::vector<Band> bands_;
    std::vector<TierLadder> ladders_;
    double widest_guard_ = -1;  // below any distance when nothing grows
    double band_reach_ = 0;     // no limited band is wider
    double tier_reach_ = 0;

    CellCounts counts_;
    Finder finder_;
    Ranking ranking_;
    VarietySet oversized_;
    Heap<Sleeper> sleepers_;
    mutable std::pmr::unordered_map<const Chunk*, ChunkPages> by_chunk_;
    std::vector<ChunkId> unmeasured_;  // whose surfaces have thrown

    Tick tick_ = 0;
    bool gate_ = true;
    double travel_ = 0;
    WalkResult result_;
    Visits visits_;
    std::vector<Page*> awake_;
    std::vector<Chunk*> nearby_;
};

}  // namespace sward::detail
