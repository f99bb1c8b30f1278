#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ground/diff.hpp"
#include "scheduler/cells/page.hpp"
#include "scheduler/edits/edit.hpp"

namespace sward::detail {

class Cells;

/// Takes one chunk from the ground that it shows to the next. First the two are compared under the pages that the
/// chunk had at the start, in slices that any thread can take. Then each wanted cell that differs is built: a part.
class Refresh {
public:
    struct Part {
        Cell cell;
        std::uint8_t variety = 0;
        Tier tier = Tier::full;
        bool bare = false;  // its cell shows nothing, so if it fails the rest can be shown without it
        bool dropped = false;
        BuiltPtr built;
    };

    /// Whole pages, or some cells of one.
    struct Slice {
        std::size_t first_page = 0;
        std::size_t end_page = 0;
        CellMask cells = ~CellMask{0};
    };

    /// The cells of one page that differ.
    struct Difference {
        CellMask ground = 0;    // in heights or holes
        CellMask anything = 0;  // in any way that a recipe could read
    };

    struct SliceDiff {
        Slice slice;
        std::vector<Difference> pages;
        std::vector<CellMask> dirty;  // by page, then variety
        std::optional<Error> error;
    };

    Refresh(const Grid& grid, const Chunk& chunk, const Edit& edit, const Cells& cells, PlanPtr plan);

    const GroundPtr& after() const { return after_; }
    const Plan& plan() const { return *plan_; }
    const std::atomic<bool>& cancelled() const { return cancelled_; }
    bool is_diffed() const { return diffed_; }
    bool is_finished() const { return finished_; }
    /// No cell outside these differs.
    std::span<const CellRange> reach() const { return reach_; }

    // Once it is diffed. Under a page that it didn't compare, all within its reach differs.
    Difference difference(const Page& page) const;
    /// The cells that differ for a variety's recipe.
    CellMask dirty(const Page& page, std::size_t variety, PlanSerial recipe) const;
    /// Until it is finished, only where each is may be read without the lock.
    std::span<Part> parts() { return parts_; }
    std::size_t most_bytes(std::size_t part) const;

    // Once it is finished.
    const std::optional<Error>& error() const { return error_; }

    // Under the build queue's lock.
    /// That could begin now.
    std::size_t steps_left() const;
    bool has_parts_left() const { return diffed_ && steps_left() > 0; }
    /// No step will ever begin again.
    bool is_handed_out() const { return error_ || cancelled_ || (diffed_ && next_part_ == parts_.size()); }
    bool is_running() const { return running_ > 0; }
    std::size_t next_part() const { return next_part_; }
    Slice begin_slice();
    void end_slice(SliceDiff&& diff) noexcept;
    std::size_t begin_part();
    void end_part(std::size_t index, BuiltPtr built) noexcept;
    void drop_part(std::size_t index) noexcept;
    void cancel() noexcept;

    /// On any thread, without the lock.
    SliceDiff compare(const Slice& slice) const noexcept;

private:
    /// One variety's kept cells in one page, when the refresh started.
    struct LaneCopy {
        std::uint8_t variety = 0;
        CellMask kept = 0;
        CellMask stale = 0;  // shown from an older recipe, which may read other layers
        Page::Tiers tiers{};
        CellMask bare = 0;
    };

    struct PageCopy {
        CellRange cells;
        CellMask in_reach = 0;
        std::size_t end_lane = 0;
        Difference difference;
    };

    CellMask cells_in_reach(const Page& page) const;
    const PageCopy* copy_of(const Page& page) const;
    void copy(Page& page);
    void cut_slices();
    void compare(Cell cell, CellMask mask, Difference& difference, std::span<CellMask> dirty) const;
    void list_parts();
    void note_progress() noexcept;

    Grid grid_;
    Rect chunk_;
    GroundPtr before_;
    GroundPtr after_;
    PlanPtr plan_;
    SurfaceDiff surface_;
    std::vector<CellRange> reach_;
    std::vector<PageCopy> pages_;  // in order of place
    std::vector<LaneCopy> lanes_;
    std::vector<CellMask> dirty_;  // by page, then variety
    std::vector<Slice> slices_;

    std::vector<Part> parts_;
    std::optional<Error> error_;
    std::size_t next_slice_ = 0;
    std::size_t next_part_ = 0;
    int running_ = 0;
    std::atomic<bool> diffed_{false};
    std::atomic<bool> finished_{false};
    std::atomic<bool> cancelled_{false};
};

using RefreshPtr = std::shared_ptr<Refresh>;

}  // namespace sward::detail
