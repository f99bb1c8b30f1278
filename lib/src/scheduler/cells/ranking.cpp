#include "scheduler/cells/ranking.hpp"

#include <algorithm>
#include <tuple>

namespace sward::detail {

bool Ranking::Entry::operator<(const Entry& other) const {
    if (bound != other.bound || epoch != other.epoch)
        return std::tie(bound, epoch) < std::tie(other.bound, other.epoch);
    return end == End::farthest_kept ? other.best.rank < best.rank : best.rank < other.best.rank;
}

Ranking::Ranking(std::pmr::memory_resource* memory)
    : heaps_{Heap<Entry>(memory), Heap<Entry>(memory), Heap<Entry>(memory)} {}

bool Ranking::follow(const ViewIndex& views, const VarietySet& oversized, double cell_size) {
    const double least_step = cell_size / 2;
    const double longest_step = longest_step_in_cells * cell_size;
    const std::span<const ScaledView> before = anchors_.views();
    const bool afresh = !active_ || oversized != oversized_;
    bool changed = afresh || views.views().size() != before.size();
    double step = views.views().size() < before.size() ? least_step : 0;
    for (std::size_t i = 0; i < std::min(before.size(), views.views().size()); ++i) {
        const ScaledView& view = views.views()[i];
        const bool same_scale = view.scale == before[i].scale;
        const double moved = same_scale ? distance_between(before[i].position, view.position) / view.scale : least_step;
        changed = changed || !same_scale || view.cone != before[i].cone || moved > least_step;
        step = std::max(step, std::min(moved, least_step + longest_step));
    }
    if (!changed) return false;
    anchors_.assign(views.views(), true);
    ++epoch_;
    travel_ += step + travel_margin;
    if (!afresh && travel_ <= longest_travel) return false;
    stop();
    oversized_ = oversized;
    travel_ = 0;
    active_ = true;
    return true;
}

void Ranking::stop() noexcept {
    for (Heap<Entry>& each : heaps_) each.clear();
    active_ = false;
}

CellMask Ranking::cells_for(End end, const Page& page, std::size_t variety) const {
    const Page::Lane& lane = page.lanes()[variety];
    if (end == End::farthest_kept) return lane.kept;
    return oversized_[variety] == (end == End::nearest_oversized) ? lane.wanted & ~lane.kept : 0;
}

void Ranking::touch(Page& page) {
    if (!active_) return;
    for (const End end : ends) {
        CellMask cells = 0;
        for (std::size_t variety = 0; variety < page.lanes().size(); ++variety) cells |= cells_for(end, page, variety);
        const Entry entry{.bound = -unlimited, .page = &page, .end = end};
        if (cells != 0) {
            heap(end).set(entry);
        } else {
            heap(end).erase(entry.place());
        }
    }
}

void Ranking::forget(Page& page) noexcept {
    for (const End end : ends) heap(end).erase(page.ranking_places[static_cast<std::size_t>(end)]);
}

void Ranking::measure(Page& page, End end) {
    const Page::Distances distances = Page::Boxes(page).distances(anchors_);
    const bool farthest = end == End::farthest_kept;
    RankedCell best;
    for (std::size_t variety = 0; variety < page.lanes().size(); ++variety) {
        for_each_bit(cells_for(end, page, variety), [&](std::size_t index) {
            const double distance = distances[index];
            if (best.cell && (farthest ? distance < best.rank.distance : distance > best.rank.distance)) return;
            const Rank rank{distance, cell_in(page.cells(), index), variety, page.chunk().id};
            if (!best.cell || (rank < best.rank) != farthest) best = {rank, &page.at(index, variety)};
        });
    }
    heap(end).set({travel_ + (farthest ? -best.rank.distance : best.rank.distance), epoch_, best, &page, end});
}

std::optional<RankedCell> Ranking::find(End end) {
    const Heap<Entry>& pages = heap(end);
    if (pages.empty()) return std::nullopt;
    while (pages.top().epoch != epoch_) measure(*pages.top().page, end);
    return pages.top().best;
}

double Ranking::nearest_shortfall() {
    double nearest = unlimited;
    for (const End end : {End::nearest_denied, End::nearest_oversized}) {
        if (const std::optional<RankedCell> found = find(end)) nearest = std::min(nearest, found->rank.distance);
    }
    return nearest;
}

}  // namespace sward::detail
