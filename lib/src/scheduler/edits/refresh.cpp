#include "scheduler/edits/refresh.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "scheduler/cells/cells.hpp"

namespace sward::detail {

Refresh::Refresh(const Grid& grid, const Chunk& chunk, const Edit& edit, const Cells& cells, PlanPtr plan)
    : grid_(grid),
      chunk_(chunk.rect),
      before_(chunk.shown()),
      after_(edit.ground),
      plan_(std::move(plan)),
      surface_(grid, *before_->surface, *after_->surface, chunk.rect, edit.surface.rects()),
      reach_(surface_.reach().begin(), surface_.reach().end()) {
    // A root on a shape's very edge may belong to the next cell.
    for (const Rect& rect : edit.exclusions.rects()) reach_.push_back(cells_in(grid, grown(rect, edge_tolerance)));
    const std::vector<Page*> pages = cells.pages_under(chunk, reach_);
    pages_.reserve(pages.size());
    for (Page* page : pages) copy(*page);
    dirty_.resize(pages_.size() * plan_->recipes.size());
    cut_slices();
}

CellMask Refresh::cells_in_reach(const Page& page) const {
    CellMask mask = 0;
    for (const CellRange& range : reach_) mask |= page.mask_of(range);
    return mask;
}

void Refresh::copy(Page& page) {
    const CellMask in_reach = cells_in_reach(page);
    for (std::size_t variety = 0; variety < page.lanes().size(); ++variety) {
        const Page::Lane& cells = page.lanes()[variety];
        LaneCopy lane{static_cast<std::uint8_t>(variety), cells.kept & in_reach, 0, cells.tiers};
        for_each_bit(lane.kept, [&](std::size_t index) {
            const WantedCell& cell = cells.cells[index];
            if (cell.is_built() && cell.recipe() != plan_->recipes[variety]->serial) lane.stale |= bit(index);
            if (!cell.is_built()) lane.bare |= bit(index);
        });
        if (lane.kept != 0) lanes_.push_back(lane);
    }
    pages_.push_back({page.cells(), in_reach, lanes_.size(), {}});
}

void Refresh::cut_slices() {
    // A slice takes about a fifth of a millisecond.
    constexpr double samples_per_slice = 65536;
    constexpr double most_cells = 128;
    const int cells_each =
        static_cast<int>(std::clamp(samples_per_slice / surface_.samples_per_cell(), 1.0, most_cells));
    int room = 0;
    for (std::size_t page = 0; page < pages_.size(); ++page) {
        const int cells = std::popcount(pages_[page].in_reach);
        if (cells <= room) {
            slices_.back().end_page = page + 1;
        } else if (cells <= cells_each) {
            slices_.push_back({page, page + 1});
            room = cells_each;
        } else {
            int taken = 0;
            for_each_bit(pages_[page].in_reach, [&](std::size_t index) {
                if (taken++ % cells_each == 0) slices_.push_back({page, page + 1, 0});
                slices_.back().cells |= bit(index);
            });
        }
        room -= cells;
    }
    if (slices_.empty()) slices_.emplace_back();
}

const Refresh::PageCopy* Refresh::copy_of(const Page& page) const {
    const auto found = std::lower_bound(pages_.begin(), pages_.end(), page.cells().min,
                                        [](const PageCopy& copy, Cell corner) { return copy.cells.min < corner; });
    return found != pages_.end() && found->cells == page.cells() ? &*found : nullptr;
}

Refresh::Difference Refresh::difference(const Page& page) const {
    if (const PageCopy* const copy = copy_of(page)) return copy->difference;
    const CellMask in_reach = cells_in_reach(page);
    return {in_reach, in_reach};
}

CellMask Refresh::dirty(const Page& page, std::size_t variety, PlanSerial recipe) const {
    const PageCopy* const copy = copy_of(page);
    if (!copy || recipe != plan_->recipes[variety]->serial) return difference(page).anything;
    return dirty_[static_cast<std::size_t>(copy - pages_.data()) * plan_->recipes.size() + variety];
}

std::size_t Refresh::most_bytes(std::size_t part) const {
    return plan_->recipes[parts_[part].variety]->most_bytes(parts_[part].tier);
}

std::size_t Refresh::steps_left() const {
    if (error_ || cancelled_) return 0;
    return diffed_ ? parts_.size() - next_part_ : slices_.size() - next_slice_;
}

Refresh::Slice Refresh::begin_slice() {
    ++running_;
    return slices_[next_slice_++];
}

Refresh::SliceDiff Refresh::compare(const Slice& slice) const noexcept {
    SliceDiff diff{.slice = slice};
    try {
        const std::size_t varieties = plan_->recipes.size();
        diff.pages.resize(slice.end_page - slice.first_page);
        diff.dirty.resize(diff.pages.size() * varieties);
        for (std::size_t i = 0; i < diff.pages.size(); ++i) {
            const PageCopy& page = pages_[slice.first_page + i];
            for_each_bit(page.in_reach & slice.cells, [&](std::size_t index) {
                compare(cell_in(page.cells, index), bit(index), diff.pages[i],
                        std::span(diff.dirty).subspan(i * varieties, varieties));
            });
        }
    } catch (...) {
        diff.error = current_error();
    }
    return diff;
}

void Refresh::compare(Cell cell, CellMask mask, Difference& difference, std::span<CellMask> dirty) const {
    const auto mark = [&](const auto& dirties) {
        difference.anything |= mask;
        bool all = true;
        for (std::size_t variety = 0; variety < dirty.size(); ++variety) {
            if (dirties(*plan_->recipes[variety])) dirty[variety] |= mask;
            all = all && (dirty[variety] & mask) != 0;
        }
        return all;
    };
    const CellChange change = surface_.at(cell);
    if (change.ground) difference.ground |= mask;
    if (change.any() && mark([&](const Recipe& recipe) { return change.dirties(recipe.placement); })) return;
    after_->exclusions.any_different(
        before_->exclusions, common(cell_rect(grid_, cell), chunk_), [&mark](const ExclusionPtr& exclusion) {
            return mark([&](const Recipe& recipe) { return exclusion->applies_to(recipe.type); });
        });
}

void Refresh::end_slice(SliceDiff&& diff) noexcept {
    --running_;
    if (diff.error) error_ = std::move(diff.error);
    if (!error_ && !cancelled_) {
        const std::size_t first = diff.slice.first_page;
        for (std::size_t i = 0; i < diff.pages.size(); ++i) {
            pages_[first + i].difference.ground |= diff.pages[i].ground;
            pages_[first + i].difference.anything |= diff.pages[i].anything;
        }
        for (std::size_t i = 0; i < diff.dirty.size(); ++i) {
            dirty_[first * plan_->recipes.size() + i] |= diff.dirty[i];
        }
        try {
            if (running_ == 0 && next_slice_ == slices_.size()) list_parts();
        } catch (...) {
            error_ = current_error();
        }
    }
    note_progress();
}

void Refresh::list_parts() {
    auto lane = lanes_.begin();
    for (std::size_t index = 0; index < pages_.size(); ++index) {
        const PageCopy& page = pages_[index];
        for (; lane != lanes_.begin() + static_cast<std::ptrdiff_t>(page.end_lane); ++lane) {
            const CellMask dirty =
                dirty_[index * plan_->recipes.size() + lane->variety] | (lane->stale & page.difference.anything);
            for_each_bit(lane->kept & dirty, [&](std::size_t cell) {
                parts_.push_back(
                    {cell_in(page.cells, cell), lane->variety, lane->tiers[cell], (lane->bare & bit(cell)) != 0});
            });
        }
    }
    diffed_ = true;
}

std::size_t Refresh::begin_part() {
    ++running_;
    const std::size_t index = next_part_++;
    note_progress();
    return index;
}

void Refresh::end_part(std::size_t index, BuiltPtr built) noexcept {
    --running_;
    if (has_failed(built)) {
        // Streaming tries a bare cell again, and reports it.
        if (!parts_[index].bare) error_ = error_of(built);
    } else if (!parts_[index].dropped && !cancelled_) {
        parts_[index].built = std::move(built);
    }
    note_progress();
}

void Refresh::drop_part(std::size_t index) noexcept {
    parts_[index].dropped = true;
    parts_[index].built.reset();
    note_progress();
}

void Refresh::cancel() noexcept {
    cancelled_ = true;
    for (Part& part : parts_) part.built.reset();
}

void Refresh::note_progress() noexcept {
    while (next_part_ < parts_.size() && parts_[next_part_].dropped) ++next_part_;
    if (running_ == 0 && is_handed_out()) finished_ = true;
}

}  // namespace sward::detail
