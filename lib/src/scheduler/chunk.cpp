#include "scheduler/chunk.hpp"

#include <algorithm>
#include <utility>

namespace sward::detail {

Page::Page(const CellRange& cells, const Grid& grid, const Rect& chunk, std::size_t varieties,
           std::pmr::memory_resource* memory)
    : cells(cells), boxes(memory), lanes(memory) {
    boxes.reserve(index_in(cells, {cells.max.x - 1, cells.max.z - 1}) + 1);
    for_each_cell(cells, [&](Cell cell) {
        all |= bit(boxes.size());
        boxes.push_back({.rect = common(cell_rect(grid, cell), chunk)});
    });
    box.rect = enclosing(boxes.front().rect, boxes.back().rect);
    lanes.reserve(varieties);
    while (lanes.size() < varieties) lanes.push_back({.sites = std::pmr::vector<Owned<Site>>(memory)});
}

void Page::measure(const Ground& ground) {
    if (measured == all) return;
    calm_until = 0;
    for_each_bit(all & ~measured, [&](std::size_t index) {
        Box& cell = boxes[index];
        try {
            // A cell with no ground is still wanted, so that filling it in is an edit like any other.
            const Range heights = ground.surface->height_range(cell.rect);
            cell.heights = heights.min <= heights.max ? heights : ground.heights;
            measured |= bit(index);
        } catch (...) {
            cell.heights = ground.heights;
        }
    });
    box.heights = boxes.front().heights;
    for (const Box& cell : boxes) {
        box.heights = {std::min(box.heights.min, cell.heights.min), std::max(box.heights.max, cell.heights.max)};
    }
}

bool Page::has_sites() const {
    return std::any_of(lanes.begin(), lanes.end(), [](const Lane& lane) { return lane.wanted != 0; });
}

void Edit::absorb(Edit&& later) noexcept {
    if (!new_surface) {
        changed = later.changed;
    } else if (later.new_surface) {
        changed = changed && later.changed ? std::optional(enclosing(*changed, *later.changed)) : std::nullopt;
    }
    new_surface = new_surface || later.new_surface;
    if (later.last != last) batches += later.batches;
    last = later.last;
    ground = std::move(later.ground);
}

Chunk::Chunk(std::shared_ptr<const Ground> ground, const Rect& rect, const Grid& grid, Batch batch,
             std::pmr::memory_resource* memory)
    : id(ground->chunk),
      rect(rect),
      cells(cells_in(grid, rect)),
      added(batch),
      shown(std::move(ground)),
      pages(memory) {}

CellRange Chunk::pages_of(const CellRange& range) const {
    const CellRange inside = common(range, cells);
    if (is_empty(inside)) return {};
    const Cell last = page_of({inside.max.x - 1, inside.max.z - 1});
    return {page_of(inside.min), {last.x + 1, last.z + 1}};
}

CellRange Chunk::cells_of(Cell page) const {
    const Cell first{cells.min.x + page.x * page_side, cells.min.z + page.z * page_side};
    return common({first, {first.x + page_side, first.z + page_side}}, cells);
}

Site* Chunk::site_at(Cell cell, std::size_t variety) const {
    const auto found = pages.find(page_of(cell));
    if (found == pages.end()) return nullptr;
    const Page::Lane& lane = found->second.lanes[variety];
    return lane.wanted != 0 ? lane.sites[index_in(found->second.cells, cell)].get() : nullptr;
}

bool Chunk::has_sites() const {
    return std::any_of(pages.begin(), pages.end(), [](const auto& entry) { return entry.second.has_sites(); });
}

void Chunk::add_edit(Edit&& edit) {
    // A refresh starts inside a tick, so its edit is never of the present batch.
    if (!edits.empty() && edits.back().last == edit.last) {
        edits.back().absorb(std::move(edit));
    } else {
        edits.push_back(std::move(edit));
    }
}

void Chunk::merge_edits(Batch through) noexcept {
    const std::size_t first = refresh ? 1 : 0;
    while (first + 1 < edits.size() && edits[first + 1].last <= through) {
        edits[first].absorb(std::move(edits[first + 1]));
        edits.erase(edits.begin() + static_cast<std::ptrdiff_t>(first + 1));
    }
}

}  // namespace sward::detail
