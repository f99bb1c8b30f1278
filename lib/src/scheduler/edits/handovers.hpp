#pragma once

#include <list>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scheduler/cells/cells.hpp"

namespace sward::detail {

class Edits;

/// Terrain level of detail: the grass of chunks that were replaced stands until that of their successors is ready.
///
/// A handover is swapped whole if it can be. When old and new don't both fit in memory, or some cell keeps failing, it
/// is broken up: its chunks carry on as any others, and each piece (one variety in one cell) is swapped when it is
/// ready.
class Handovers {
public:
    Handovers(const ChunkTable& chunks, Cells& cells) : chunks_(chunks), cells_(cells) {}

    bool empty() const { return handovers_.empty(); }
    /// Whether the chunk may show nothing yet.
    bool holds_back(const Chunk& chunk) const;
    /// Whether some handover that is due waits for memory or for builds.
    bool any_in_pieces(Batch due) const;

    /// Takes the patches of chunks that are about to be removed, and makes their cells wanted in the new ones. Returns
    /// the successors of the cells that the budget kept.
    std::vector<WantedCell*> begin(std::span<Chunk* const> leaving, std::span<Chunk* const> arrived, Batch batch);
    /// Releases the old grass that is out of range or whose successors are ready, and returns the cells to show for it.
    std::vector<WantedCell*> swap(Batch due, const ViewIndex& views, const Plan& plan, const Edits& edits);
    void break_up() noexcept;
    /// Releases the old grass that no kept cell is going to replace.
    void release_orphans();

    /// Call when a cell has been found, built or denied.
    void note_found(WantedCell& cell) noexcept;
    void note_ready(const WantedCell& cell);
    void note_denied(const WantedCell& cell);
    /// The chunk is leaving. With `and_grass`, so is the old grass that stands on its ground.
    void remove(const Chunk& chunk, bool and_grass) noexcept;
    void clear() noexcept;

private:
    struct OldPatch {
        Lease lease;
        Box box;
    };

    using Key = std::pair<Cell, std::size_t>;
    using Pieces = std::map<Key, std::vector<OldPatch>>;

    struct Handover {
        std::vector<const Chunk*> chunks;
        Pieces pieces;
        Batch batch = 0;
        bool broken_up = false;
        bool has_begun_to_swap = false;
        bool has_lost_ground = false;  // since the last swap
        Key scanned_to;                // each tick looks at a few pieces, from here on
        Key waiting_for;               // while it is whole: the piece that was last found not to be ready
        std::vector<Key> changed;      // pieces with a successor that has been built or denied since the last swap
    };

    struct Member {
        Handover* handover = nullptr;
        bool held_back = true;
    };

    enum class Readiness { ready, stuck, waiting };

    Handover* handover_of(const Chunk& chunk) const;
    void absorb(Handover& into, Handover& earlier);
    void retire(Handover& handover, const Chunk& chunk, std::vector<WantedCell*>& kept);
    /// The wanted cells of the handover's chunks that lie under some old patches. They last until the next call.
    std::span<WantedCell* const> successors(const Handover& handover, const Key& key,
                                            std::span<const OldPatch> patches);
    Readiness readiness(const Handover& handover, const Pieces::value_type& piece, const Edits& edits);
    /// If the budget keeps none of its successors, it stops awaiting them and returns true: erase it.
    bool abandon_if_orphaned(const Handover& handover, const Pieces::value_type& piece);
    void drop_out_of_range(Handover& handover, Pieces::iterator piece, const ViewIndex& views, const Plan& plan);
    void swap_if_ready(Handover& handover, Pieces::iterator piece, const Edits& edits,
                       std::vector<WantedCell*>& to_show);
    void swap_whole_if_ready(Handover& handover, const Edits& edits, std::vector<WantedCell*>& to_show);
    /// Visits the next few pieces in turn, or with `all` every one. The visitor may erase its piece.
    template <class Visit>
    static void scan(Handover& handover, bool all, Visit&& visit);

    const ChunkTable& chunks_;
    Cells& cells_;
    std::list<Handover> handovers_;
    std::unordered_map<const Chunk*, Member> members_;
    std::vector<Chunk*> under_;
    std::vector<WantedCell*> successors_;
};

/// Whether a result agrees with all else that its chunk shows, now and after any refresh that is running.
bool agrees_with_refresh(const WantedCell& cell, const Edits& edits);

}  // namespace sward::detail
