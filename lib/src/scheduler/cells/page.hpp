#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "scheduler/cells/view_index.hpp"
#include "scheduler/cells/wanted_cell.hpp"
#include "scheduler/chunk.hpp"
#include "scheduler/heap.hpp"

namespace sward::detail {

/// A chunk of four cells a side is one page even when its edges lie inside cells.
inline constexpr std::int32_t page_side = 5;
inline constexpr std::size_t page_cells = page_side * page_side;

/// One bit for each cell of a page, row by row.
using CellMask = std::uint32_t;

constexpr CellMask bit(std::size_t index) { return CellMask{1} << index; }

template <class Visit>
void for_each_bit(CellMask bits, Visit&& visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

/// A page's place is its column and row among its chunk's pages.
Cell page_place(const Chunk& chunk, Cell cell);
CellRange page_places(const Chunk& chunk, const CellRange& cells);
CellRange cells_of_pages(const Chunk& chunk, const CellRange& places);
/// The chunk's part of some cells.
Rect rect_of(const Grid& grid, const Chunk& chunk, const CellRange& cells);

/// Up to 5 x 5 cells of one chunk, with every variety. A chunk has pages only near a view.
class Page {
public:
    using Tiers = std::array<Tier, page_cells>;
    using Distances = std::array<double, page_cells>;

    /// One variety's part of the page.
    struct Lane {
        CellMask wanted = 0;
        CellMask kept = 0;                   // by the budget
        Tiers tiers{};                       // that the cells should have
        std::pmr::vector<WantedCell> cells;  // empty while none is wanted
    };

    /// The cells' boxes, which are worked out when they are needed.
    class Boxes {
    public:
        explicit Boxes(const Page& page);
        Distances distances(const ViewIndex& views) const;

    private:
        std::array<Box, page_cells> boxes_;
        std::size_t count_ = 0;
        Box around_;
    };

    Page(Chunk& chunk, Cell place, const Grid& grid, CellCounts& counts, std::pmr::memory_resource* memory);
    Page(const Page&) = delete;
    Page& operator=(const Page&) = delete;
    ~Page();

    Chunk& chunk() const { return chunk_; }
    CellCounts& counts() const { return counts_; }
    Cell place() const { return page_place(chunk_, cells_.min); }
    const CellRange& cells() const { return cells_; }
    CellMask all() const { return all_; }
    CellMask mask_of(const CellRange& range) const;

    /// Round all its cells. Until it is measured it has the chunk's heights.
    Box box() const { return {rect_, is_measured() ? all_heights_ : chunk_.shown()->heights}; }
    Box box_of(std::size_t index) const;
    const Range& heights_of(std::size_t index) const { return heights_[index]; }
    bool is_measured() const { return !heights_.empty(); }
    bool has_stale_heights() const { return measured_ != all_; }
    void forget_heights(CellMask cells) noexcept { measured_ &= ~cells; }
    void forget_all_heights() noexcept;
    /// Gives the cells that lack them their heights: the surface's, or with `ask` off or after an error the chunk's.
    std::optional<Error> measure(bool ask);

    /// Empty until a cell has been wanted.
    std::span<const Lane> lanes() const { return lanes_; }
    bool has_wanted_cells() const;
    /// Starts to load what a walk reads.
    void prefetch() const;
    WantedCell* find(Cell cell, std::size_t variety);
    WantedCell& at(std::size_t index, std::size_t variety) { return lanes_[variety].cells[index]; }

    WantedCell& want(std::size_t index, std::size_t variety, Tier tier, const Plan& plan);
    void drop(CellMask cells, std::size_t variety) noexcept;
    void set_tier(std::size_t index, std::size_t variety, Tier tier) noexcept { lanes_[variety].tiers[index] = tier; }
    /// Call when the budget has admitted or denied a cell.
    void note_kept(const WantedCell& cell) noexcept;

    template <class Visit>
    void for_each_wanted(Visit&& visit) {
        for (Lane& lane : lanes_) for_each_bit(lane.wanted, [&](std::size_t index) { visit(lane.cells[index]); });
    }

    // For the containers that the page is in.
    HeapPlace sleeping_place = HeapPlace::none;
    std::array<HeapPlace, 3> ranking_places{HeapPlace::none, HeapPlace::none, HeapPlace::none};
    bool waits_for_finder = false;
    double tiers_due = -std::numeric_limits<double>::infinity();  // the views' travel at which to look at them again

private:
    Chunk& chunk_;
    const Grid& grid_;
    CellCounts& counts_;
    CellRange cells_;
    Rect rect_;
    Range all_heights_;
    CellMask all_;
    CellMask measured_ = 0;
    std::pmr::vector<Range> heights_;
    std::pmr::vector<Lane> lanes_;
};

inline Cell cell_of(const WantedCell& cell) { return cell_in(cell.page().cells(), cell.index()); }
inline Chunk& chunk_of(const WantedCell& cell) { return cell.page().chunk(); }
inline Box box_of(const WantedCell& cell) { return cell.page().box_of(cell.index()); }
inline Tier wanted_tier(const WantedCell& cell) { return cell.page().lanes()[cell.variety()].tiers[cell.index()]; }

}  // namespace sward::detail
