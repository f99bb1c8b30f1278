#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <vector>

#include "scheduler/site.hpp"
#include "scheduler/support.hpp"

namespace sward::detail {

/// How many ticks had run when the host made a change. The changes of one batch are due together.
using Batch = std::int64_t;

inline constexpr std::int32_t page_side = 8;

/// The state of up to 8 x 8 cells, with a bit for each. A chunk has pages only where grass is in range.
struct Page {
    /// One variety's part of the page.
    struct Lane {
        std::uint64_t wanted = 0;
        std::pmr::vector<Owned<Site>> sites;  // by cell; empty until one is wanted
    };

    Page(const CellRange& cells, const Grid& grid, const Rect& chunk, std::size_t varieties,
         std::pmr::memory_resource* memory);

    CellRange cells;
    Box box;  // round all of `boxes`
    std::uint64_t all = 0;
    std::uint64_t measured = 0;  // the cells whose box has the heights of the ground that is shown
    double calm_until = 0;       // no cell can come or go before the views' travel reaches this
    std::pmr::vector<Box> boxes;
    std::pmr::vector<Lane> lanes;

    /// Brings the heights up to date. A surface that throws is asked again next time.
    void measure(const Ground& ground);
    bool has_sites() const;
};

/// Ground that is waiting to be shown.
struct Edit {
    std::shared_ptr<const Ground> ground;
    bool new_surface = false;
    std::optional<Rect> changed;  // of the surface; none when the host named nothing
    Batch first = 0;
    Batch last = 0;
    std::uint64_t batches = 1;  // that were merged into it

    void absorb(Edit&& later) noexcept;
};

struct Handover;

struct Chunk {
    Chunk(std::shared_ptr<const Ground> ground, const Rect& rect, const Grid& grid, Batch batch,
          std::pmr::memory_resource* memory);

    ChunkId id;
    Rect rect;
    CellRange cells;
    Batch added;
    std::size_t row = 0;  // in the chunk table

    std::shared_ptr<const Ground> shown;  // every patch of the chunk is what this ground grows
    std::vector<Edit> edits;              // oldest first; a refresh is building the first
    RefreshPtr refresh;
    int failures = 0;  // of refreshes, in a row
    std::int64_t not_before = 0;
    Handover* handover = nullptr;

    std::pmr::map<Cell, Page> pages;  // by their place among the chunk's pages

    const Ground& newest() const { return edits.empty() ? *shown : *edits.back().ground; }
    Cell page_of(Cell cell) const { return {(cell.x - cells.min.x) / page_side, (cell.z - cells.min.z) / page_side}; }
    CellRange pages_of(const CellRange& range) const;
    CellRange cells_of(Cell page) const;
    Site* site_at(Cell cell, std::size_t variety) const;
    bool has_sites() const;

    /// Can't fail if `edits` has room for one more.
    void add_edit(Edit&& edit);
    /// Merges the waiting edits up to and including a batch into the newest of them.
    void merge_edits(Batch through) noexcept;

    template <class Visit>
    void for_each_site(Visit&& visit) const {
        for (const auto& entry : pages) {
            for (const Page::Lane& lane : entry.second.lanes) {
                for_each_bit(lane.wanted, [&](std::size_t index) { visit(*lane.sites[index]); });
            }
        }
    }
};

}  // namespace sward::detail
