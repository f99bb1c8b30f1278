#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory_resource>
#include <optional>

#include "scheduler/cells/page.hpp"

namespace sward::detail {

using VarietySet = std::bitset<limits::max_varieties>;

/// A cell's place in one order of all the wanted cells, nearest first.
struct Rank {
    double distance = 0;
    Cell cell;
    std::size_t variety = 0;
    ChunkId chunk{};
    auto operator<=>(const Rank&) const = default;
};

struct RankedCell {
    Rank rank;
    WantedCell* cell = nullptr;
};

/// Finds the cells on either side of the memory budget's edge, without sorting the rest: pages wait in heaps, and only
/// those near the edge are measured again.
class Ranking {
public:
    enum class End : std::uint8_t {
        farthest_kept,
        nearest_denied,
        nearest_oversized,  ///< denied, and of a variety whose one cell could pass the whole budget
    };

    explicit Ranking(std::pmr::memory_resource* memory);

    /// Cells are ranked from where the views last came to rest, so a trembling view changes nothing. Returns true if
    /// the ranking has started afresh, and every page has to be touched. The pages that a jump affects must have been.
    bool follow(const ViewIndex& views, const VarietySet& oversized, double cell_size);
    /// Forgets every page, and costs nothing until `follow` is called again.
    void stop() noexcept;

    /// Call when a page's cells, their heights or the budget's choice among them have changed.
    void touch(Page& page);
    void forget(Page& page) noexcept;

    std::optional<RankedCell> find(End end);
    /// The distance of the nearest cell that isn't kept.
    double nearest_shortfall();

private:
    struct Entry {
        double bound = 0;
        std::uint64_t epoch = 0;  // in which it was measured; 0 for never
        RankedCell best;
        Page* page = nullptr;
        End end{};

        HeapPlace& place() const { return page->ranking_places[static_cast<std::size_t>(end)]; }
        bool operator<(const Entry& other) const;
    };

    static constexpr std::array ends{End::farthest_kept, End::nearest_denied, End::nearest_oversized};

    Heap<Entry>& heap(End end) { return heaps_[static_cast<std::size_t>(end)]; }
    CellMask cells_for(End end, const Page& page, std::size_t variety) const;
    void measure(Page& page, End end);

    std::array<Heap<Entry>, 3> heaps_;
    ViewIndex anchors_;
    VarietySet oversized_;
    double travel_ = 0;
    std::uint64_t epoch_ = 1;
    bool active_ = false;
};

}  // namespace sward::detail
