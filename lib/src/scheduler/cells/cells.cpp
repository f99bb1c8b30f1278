#include "scheduler/cells/cells.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace sward::detail {
namespace {

// With more jumps than this in a tick, every page is woken.
constexpr std::size_t most_searches = 16;

/// Costs the pages that are there, however wide the range is.
template <class Visit>
void for_each_page_in(std::pmr::map<Cell, Page>& pages, const CellRange& places, Visit&& visit) {
    if (is_empty(places)) return;
    for (auto page = pages.lower_bound(places.min); page != pages.end() && page->first.x < places.max.x;) {
        const Cell place = page->first;
        if (places.contains(place)) {
            visit((page++)->second);
        } else {
            page = pages.lower_bound({place.z < places.min.z ? place.x : place.x + 1, places.min.z});
        }
    }
}

}  // namespace

Cells::Cells(const Grid& grid, const ChunkTable& chunks, const Views& views, Reporter& reporter,
             std::pmr::memory_resource* memory)
    : grid_(grid),
      chunks_(chunks),
      views_(views),
      reporter_(reporter),
      memory_(memory),
      finder_(grid, chunks, views.range().index(), memory),
      ranking_(&memory_),
      sleepers_(&memory_),
      by_chunk_(&memory_) {}

Cells::ChunkPages* Cells::pages_of(const Chunk& chunk) const {
    const auto found = by_chunk_.find(&chunk);
    return found == by_chunk_.end() ? nullptr : &found->second;
}

double Cells::farthest_page() const {
    double farthest = 0;
    const ViewIndex& views = views_.range().index();
    for_each_page([&](const Page& page) { farthest = std::max(farthest, views.plan_distance(page.box().rect)); });
    return farthest;
}

bool Cells::has_wanted_cells(const Chunk& chunk) const {
    const ChunkPages* const entry = pages_of(chunk);
    return entry && std::any_of(entry->pages.begin(), entry->pages.end(),
                                [](const auto& page) { return page.second.has_wanted_cells(); });
}

WantedCell* Cells::find(const Chunk& chunk, Cell cell, std::size_t variety) const {
    ChunkPages* const entry = chunk.cells.contains(cell) ? pages_of(chunk) : nullptr;
    if (!entry) return nullptr;
    const auto page = entry->pages.find(page_place(chunk, cell));
    return page == entry->pages.end() ? nullptr : page->second.find(cell, variety);
}

std::vector<Page*> Cells::pages_under(const Chunk& chunk, std::span<const CellRange> ranges) const {
    std::vector<Page*> pages;
    ChunkPages* const entry = pages_of(chunk);
    if (!entry) return pages;
    for (const CellRange& range : ranges) {
        for_each_page_in(entry->pages, page_places(chunk, range), [&pages](Page& page) {
            if (page.is_measured()) pages.push_back(&page);
        });
    }
    if (ranges.size() == 1) return pages;
    std::sort(pages.begin(), pages.end(), [](const Page* a, const Page* b) { return a->cells().min < b->cells().min; });
    pages.erase(std::unique(pages.begin(), pages.end()), pages.end());
    return pages;
}

void Cells::set_rules(PlanPtr plan, std::span<const TierLadder> ladders, double horizon) {
    const bool same_ladders = std::ranges::equal(ladders, ladders_);
    if (plan == plan_ && horizon == horizon_ && same_ladders) return;
    std::vector<Band> bands = plan->bands;
    constexpr double horizon_hysteresis = 1.1;
    for (Band& band : bands)
        band = {std::min(band.guard, horizon), std::min(band.discard, horizon * horizon_hysteresis)};
    if (bands != bands_ || !same_ladders) wake_all();
    ladders_.assign(ladders.begin(), ladders.end());
    plan_ = std::move(plan);
    horizon_ = horizon;
    bands_ = std::move(bands);
    widest_guard_ = -1;
    band_reach_ = 0;
    tier_reach_ = 0;
    for (const Band& band : bands_) {
        widest_guard_ = std::max(widest_guard_, band.guard);
        if (band.discard != unlimited) band_reach_ = std::max(band_reach_, band.discard + 3 * grid_.cell_size);
    }
    for (const TierLadder& ladder : ladders_) tier_reach_ = std::max(tier_reach_, ladder.reach());
}

const Cells::WalkResult& Cells::update(Tick tick, bool gate) {
    tick_ = tick;
    gate_ = gate;
    visits_ = {};
    result_.found.clear();
    result_.retiered.clear();
    finder_.follow(widest_guard_);

    travel_ += std::max(views_.range().step(), views_.detail().step());
    if (travel_ > longest_travel) {
        travel_ = 0;
        wake_all();
    }
    if (!gate) walk_every_chunk();
    // A jump changes the distance of cells with no limit wherever they are.
    const std::size_t jumps = views_.range().jumps().size();
    if (jumps > (widest_guard_ == unlimited ? 0 : most_searches)) ranking_.stop();
    wake_near(views_.range(), band_reach_);
    wake_near(views_.detail(), tier_reach_);
    wake_unmeasured();

    sleepers_.trim();
    awake_.clear();
    while (!sleepers_.empty() && sleepers_.top().until <= travel_) {
        awake_.push_back(sleepers_.top().page);
        sleepers_.erase(sleepers_.top().place());
    }
    // The host's frame has left the caches cold, and so the misses overlap.
    for (const Page* page : awake_) page->prefetch();
    // So that what the renderer receives doesn't depend on which other pages woke.
    std::sort(awake_.begin(), awake_.end(), [](const Page* a, const Page* b) {
        return std::tie(a->cells().min, a->chunk().id) < std::tie(b->cells().min, b->chunk().id);
    });
    for (Page* page : awake_) walk(*page, false);
    return result_;
}

const Cells::WalkResult& Cells::find_more() {
    result_.found.clear();
    result_.retiered.clear();
    result_.effort = 2;
    if (const std::optional<Finder::Place> place = finder_.step()) {
        Page& page = page_at(*place->chunk, place->page);
        if (page.waits_for_finder || page.sleeping_place == HeapPlace::none) walk(page, true);
    }
    return result_;
}

Page& Cells::page_at(Chunk& chunk, Cell place) {
    awake_.clear();
    reserve_extra(awake_, sleepers_.size() + 1);  // so that a tick that only walks allocates nothing
    ChunkPages* entry = pages_of(chunk);
    if (!entry) entry = &by_chunk_.emplace(&chunk, ChunkPages{std::pmr::map<Cell, Page>(&memory_)}).first->second;
    return entry->pages.try_emplace(place, chunk, place, grid_, counts_, &memory_).first->second;
}

WantedCell& Cells::want(Chunk& chunk, Cell cell, std::size_t variety, Tier tier) {
    Page& page = page_at(chunk, page_place(chunk, cell));
    if (WantedCell* const found = page.find(cell, variety)) return *found;
    wake(page);
    measure(page);
    WantedCell& wanted = page.want(index_in(page.cells(), cell), variety, tier, *plan_);
    ranking_.touch(page);
    return wanted;
}

void Cells::wake_all() {
    for_each_page([this](Page& page) { wake(page); });
}

void Cells::wake_near(const ViewTracker& views, double reach) {
    if (reach == 0) return;
    if (views.jumps().size() > most_searches) return wake_all();
    const bool ranks = &views == &views_.range();
    for (const ViewTracker::Jump& jump : views.jumps()) {
        if (jump.from && !jump.only_cone) wake_near(jump, *jump.from, reach, ranks);
        if (jump.to) wake_near(jump, *jump.to, reach, ranks);
    }
}

void Cells::wake_near(const ViewTracker::Jump& jump, const ScaledView& view, double reach, bool ranks) {
    if (by_chunk_.empty()) return;
    // No page sleeps for longer than the reach, so one that is twice as far wakes before this view can matter to it.
    const Vec2d centre{view.position.x, view.position.z};
    const Rect near = grown({centre, centre}, 2 * reach * view.scale);
    chunks_.overlapping(near, nearby_);
    for (const Chunk* chunk : nearby_) {
        ChunkPages* const entry = pages_of(*chunk);
        if (!entry) continue;
        for_each_page_in(
            entry->pages, page_places(*chunk, cells_in(grid_, common(near, chunk->rect))), [&](Page& page) {
                const HeldCone::Overlap now = jump.only_cone ? view.cone.overlap(page.box()) : HeldCone::Overlap::some;
                if (now != HeldCone::Overlap::some && now == jump.from->cone.overlap(page.box())) return;
                wake(page);
                if (ranks) ranking_.touch(page);
            });
    }
}

void Cells::wake_unmeasured() {
    std::erase_if(unmeasured_, [this](ChunkId id) {
        const Chunk* const chunk = chunks_.find(id);
        ChunkPages* const entry = chunk ? pages_of(*chunk) : nullptr;
        if (!entry) return true;
        if (entry->not_before > tick_) return false;
        for (auto& page : entry->pages) {
            if (page.second.has_stale_heights()) wake(page.second);
        }
        return true;
    });
}

/// What the tick would do with neither the finder's discs nor sleep.
void Cells::walk_every_chunk() {
    // Unlike `wake`, this leaves tiers to their own time.
    for_each_page([this](Page& page) { sleepers_.set({-unlimited, &page}); });
    visits_ = {chunks_.size(), chunks_.size() * bands_.size()};
    if (is_finding()) return;
    for (std::size_t row = 0; row < chunks_.size(); ++row) {
        const Chunk& chunk = chunks_[row];
        const auto in_range = [&](const Band& band) {
            return views_.range().index().least_distance({chunk.rect, chunk.shown()->heights}) <= band.guard;
        };
        if (std::count_if(bands_.begin(), bands_.end(), in_range) > 0 && !pages_of(chunk)) finder_.add(chunk);
    }
}

void Cells::measure(Page& page) {
    if (!page.has_stale_heights()) return;
    const Chunk& chunk = page.chunk();
    ChunkPages& entry = *pages_of(chunk);
    const bool ask = entry.not_before <= tick_;
    result_.effort += static_cast<std::size_t>(std::popcount(page.all()));
    const std::optional<Error> error = page.measure(ask);
    ranking_.touch(page);
    if (error) {
        entry.not_before = after_back_off(tick_, ++entry.failures);
        unmeasured_.push_back(chunk.id);
        reporter_.fail([&chunk] { return "the height range of chunk " + id_text(chunk.id); }, *error);
    } else if (ask && entry.not_before + longest_back_off < tick_) {
        entry.failures = 0;
    }
}

void Cells::count_visit(const Page& page, const VarietySet& varieties) {
    if (!gate_) return;
    ChunkPages& entry = *pages_of(page.chunk());
    if (std::exchange(entry.visited_on, tick_) != tick_) {
        ++visits_.chunks;
        entry.walked.reset();
    }
    visits_.varieties += (varieties & ~entry.walked).count();
    entry.walked |= varieties;
}

void Cells::erase(Page& page) noexcept {
    sleepers_.erase(page.sleeping_place);
    ranking_.forget(page);
    const auto entry = by_chunk_.find(&page.chunk());
    entry->second.pages.erase(page.place());
    if (entry->second.pages.empty()) by_chunk_.erase(entry);
}

Ranking& Cells::ranking() {
    if (!ranking_.follow(views_.range().index(), oversized_, grid_.cell_size)) return ranking_;
    for_each_page([this](Page& page) { ranking_.touch(page); });
    return ranking_;
}

void Cells::note_kept(WantedCell& cell) {
    cell.page().note_kept(cell);
    ranking_.touch(cell.page());
}

void Cells::remeasure(Page& page, CellMask cells) {
    if (cells == 0) return;
    page.forget_heights(cells);
    measure(page);
    wake(page);
}

void Cells::note_new_heights(const Chunk& chunk, const Range& before) {
    const Range& heights = chunk.shown()->heights;
    ChunkPages* const entry = pages_of(chunk);
    if (!entry || (heights.min >= before.min && heights.max <= before.max)) return;
    for (auto& [place, page] : entry->pages) {
        if (!page.is_measured()) wake(page);
    }
}

void Cells::forget_heights(const Chunk& chunk) {
    ChunkPages* const entry = pages_of(chunk);
    if (!entry) return;
    for (auto& [place, page] : entry->pages) {
        page.forget_all_heights();
        wake(page);
    }
}

void Cells::remove(const Chunk& chunk) noexcept {
    while (ChunkPages* const entry = pages_of(chunk)) erase(entry->pages.begin()->second);
}

void Cells::clear() noexcept {
    sleepers_.clear();
    ranking_.stop();
    // In the order of the chunks, so that the order of the releases is repeatable.
    for (std::size_t row = 0; row < chunks_.size() && !by_chunk_.empty(); ++row) by_chunk_.erase(&chunks_[row]);
    finder_.restart();
    unmeasured_.clear();
}

}  // namespace sward::detail
