#pragma once

#include <optional>
#include <vector>

#include "scheduler/cells/page.hpp"
#include "scheduler/chunk_table.hpp"

namespace sward::detail {

/// Finds the places that need a page, nearest first, and lets the tick take them at its own pace.
///
/// Each view has a disc on the ground plan, a little wider than the guard band, all of whose places have been offered.
/// When the view has used up that margin, only the ground that its next disc adds is searched.
class Finder {
public:
    struct Place {
        Chunk* chunk = nullptr;
        Cell page;
    };

    Finder(const Grid& grid, const ChunkTable& chunks, const ViewIndex& views, std::pmr::memory_resource* memory);

    /// Beyond this distance on the plan, a page with no wanted cell may go.
    double keep_distance() const { return reach_ + 2 * grid_.cell_size + edge_tolerance; }
    bool has_steps() const { return !frontier_.empty(); }
    bool is_idle() const { return frontier_.empty() && !is_short_; }

    /// Call each tick with the widest guard band, which is negative when nothing grows.
    void follow(double reach);
    void add(const Chunk& chunk) noexcept;
    /// Offers a page again in its turn.
    void defer(const Page& page);
    /// Every place in reach will be offered anew.
    void restart() noexcept;

    /// Takes one small step, which may yield a place. One may be offered twice.
    std::optional<Place> step();

private:
    struct Disc {
        Vec2d centre;
        double radius = -1;

        bool meets(const Rect& rect) const;
        bool holds(const Rect& rect) const;
    };

    /// Those of a chunk's places that meet one disc and aren't held by another.
    struct Region {
        double distance = 0;
        ChunkId chunk{};
        CellRange places;
        Disc inside{.radius = unlimited};
        Disc outside;

        bool operator<(const Region& other) const;
    };

    bool is_vast(const Chunk& chunk) const;
    /// Offers what the disc adds, or a smaller one, which it returns.
    Disc search(Disc disc, const Disc& before);
    void offer(const Chunk& chunk, Disc inside, Disc outside);
    void offer(const Chunk& chunk, Region region, const Rect& rect);
    void push(const Region& region);

    const Grid& grid_;
    const ChunkTable& chunks_;
    const ViewIndex& views_;
    double reach_ = -1;
    std::vector<Disc> discs_;
    bool is_short_ = false;              // some disc has yet to grow
    std::pmr::vector<Region> frontier_;  // a heap
    std::vector<Chunk*> scratch_;
};

}  // namespace sward::detail
