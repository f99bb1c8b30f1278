#include "scheduler/cells/page.hpp"

#include <algorithm>

#include <hwy/cache_control.h>

namespace sward::detail {
namespace {

std::size_t count_of(const CellRange& cells) { return index_in(cells, {cells.max.x - 1, cells.max.z - 1}) + 1; }

}  // namespace

Cell page_place(const Chunk& chunk, Cell cell) {
    return {(cell.x - chunk.cells.min.x) / page_side, (cell.z - chunk.cells.min.z) / page_side};
}

CellRange page_places(const Chunk& chunk, const CellRange& cells) {
    const CellRange inside = common(cells, chunk.cells);
    if (is_empty(inside)) return {};
    const Cell last = page_place(chunk, {inside.max.x - 1, inside.max.z - 1});
    return {page_place(chunk, inside.min), {last.x + 1, last.z + 1}};
}

CellRange cells_of_pages(const Chunk& chunk, const CellRange& places) {
    const auto first_cell = [&chunk](Cell place) {
        return Cell{chunk.cells.min.x + place.x * page_side, chunk.cells.min.z + place.z * page_side};
    };
    return common({first_cell(places.min), first_cell(places.max)}, chunk.cells);
}

Rect rect_of(const Grid& grid, const Chunk& chunk, const CellRange& cells) {
    return common({cell_rect(grid, cells.min).min, cell_rect(grid, {cells.max.x - 1, cells.max.z - 1}).max},
                  chunk.rect);
}

Page::Boxes::Boxes(const Page& page) : count_(page.heights_.size()), around_(page.box()) {
    const CellRange& cells = page.cells_;
    std::array<Rect, page_side> diagonal;  // which has every column's and every row's edges
    for (std::int32_t i = 0; i < page_side; ++i) {
        diagonal[i] = common(cell_rect(page.grid_, {cells.min.x + i, cells.min.z + i}), page.chunk_.rect);
    }
    std::size_t index = 0;
    for_each_cell(cells, [&](Cell cell) {
        const Rect& column = diagonal[cell.x - cells.min.x];
        const Rect& row = diagonal[cell.z - cells.min.z];
        boxes_[index] = {{{column.min.x, row.min.z}, {column.max.x, row.max.z}}, page.heights_[index]};
        ++index;
    });
}

Page::Distances Page::Boxes::distances(const ViewIndex& views) const {
    Distances result{};
    views.distances({boxes_.data(), count_}, around_, result);
    return result;
}

Page::Page(Chunk& chunk, Cell place, const Grid& grid, CellCounts& counts, std::pmr::memory_resource* memory)
    : chunk_(chunk),
      grid_(grid),
      counts_(counts),
      cells_(cells_of_pages(chunk, {place, {place.x + 1, place.z + 1}})),
      rect_(rect_of(grid, chunk, cells_)),
      all_(bit(count_of(cells_)) - 1),
      heights_(memory),
      lanes_(memory) {}

Page::~Page() {
    for_each_wanted([](WantedCell& cell) { cell.drop(); });
}

CellMask Page::mask_of(const CellRange& range) const {
    CellMask mask = 0;
    for_each_cell(common(range, cells_), [&](Cell cell) { mask |= bit(index_in(cells_, cell)); });
    return mask;
}

Box Page::box_of(std::size_t index) const {
    return {common(cell_rect(grid_, cell_in(cells_, index)), chunk_.rect), heights_[index]};
}

void Page::forget_all_heights() noexcept {
    measured_ = 0;
    heights_.clear();
}

std::optional<Error> Page::measure(bool ask) {
    heights_.resize(count_of(cells_));
    const Ground& ground = *chunk_.shown();
    std::optional<Error> error;
    for_each_bit(all_ & ~measured_, [&](std::size_t index) {
        heights_[index] = ground.heights;
        if (!ask || error) return;
        try {
            // A cell with no ground is still wanted, so that filling it in is an edit like any other.
            const Range heights = ground.surface->height_range(box_of(index).rect);
            if (heights.min <= heights.max) heights_[index] = heights;
            measured_ |= bit(index);
        } catch (...) {
            error = current_error();
        }
    });
    all_heights_ = heights_.front();
    for (const Range& heights : heights_) {
        all_heights_ = {std::min(all_heights_.min, heights.min), std::max(all_heights_.max, heights.max)};
    }
    return error;
}

void Page::prefetch() const {
    for (const Lane& lane : lanes_) hwy::Prefetch(&lane);
    for (std::size_t index = 0; index < heights_.size(); index += 4) hwy::Prefetch(&heights_[index]);
}

bool Page::has_wanted_cells() const {
    return std::any_of(lanes_.begin(), lanes_.end(), [](const Lane& lane) { return lane.wanted != 0; });
}

WantedCell* Page::find(Cell cell, std::size_t variety) {
    const std::size_t index = index_in(cells_, cell);
    return !lanes_.empty() && (lanes_[variety].wanted & bit(index)) != 0 ? &at(index, variety) : nullptr;
}

WantedCell& Page::want(std::size_t index, std::size_t variety, Tier tier, const Plan& plan) {
    lanes_.reserve(plan.recipes.size());
    while (lanes_.size() < plan.recipes.size()) {
        lanes_.push_back({.cells = std::pmr::vector<WantedCell>(lanes_.get_allocator())});
    }
    Lane& lane = lanes_[variety];
    lane.cells.resize(heights_.size());
    lane.wanted |= bit(index);
    lane.tiers[index] = tier;
    lane.cells[index].want(*this, index, variety, plan.recipes[variety]->most_bytes(tier));
    return lane.cells[index];
}

void Page::drop(CellMask cells, std::size_t variety) noexcept {
    Lane& lane = lanes_[variety];
    for_each_bit(cells, [&lane](std::size_t index) { lane.cells[index].drop(); });
    lane.wanted &= ~cells;
    lane.kept &= ~cells;
    if (lane.wanted == 0) std::pmr::vector<WantedCell>(lanes_.get_allocator()).swap(lane.cells);
}

void Page::note_kept(const WantedCell& cell) noexcept {
    CellMask& kept = lanes_[cell.variety()].kept;
    kept = cell.is_kept() ? kept | bit(cell.index()) : kept & ~bit(cell.index());
}

}  // namespace sward::detail
