#include "scheduler/cells/finder.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <tuple>
#include <utility>

namespace sward::detail {
namespace {

// In a chunk wider than this many cells, grass is found only within half as many of a view, whatever its cull distance.
constexpr std::int32_t most_cells_across = 1024;

double squared(double x, double z) { return x * x + z * z; }

}  // namespace

bool Finder::Disc::meets(const Rect& rect) const {
    return radius >= 0 && squared(centre.x - std::clamp(centre.x, rect.min.x, rect.max.x),
                                  centre.z - std::clamp(centre.z, rect.min.z, rect.max.z)) <= radius * radius;
}

bool Finder::Disc::holds(const Rect& rect) const {
    return radius >= 0 && squared(std::max(centre.x - rect.min.x, rect.max.x - centre.x),
                                  std::max(centre.z - rect.min.z, rect.max.z - centre.z)) <= radius * radius;
}

// The standard heap has its greatest first.
bool Finder::Region::operator<(const Region& other) const {
    return std::tie(other.distance, other.chunk, other.places.min, other.places.max) <
           std::tie(distance, chunk, places.min, places.max);
}

Finder::Finder(const Grid& grid, const ChunkTable& chunks, const ViewIndex& views, std::pmr::memory_resource* memory)
    : grid_(grid), chunks_(chunks), views_(views), frontier_(memory) {}

bool Finder::is_vast(const Chunk& chunk) const {
    return std::max(chunk.cells.max.x - chunk.cells.min.x, chunk.cells.max.z - chunk.cells.min.z) > most_cells_across;
}

void Finder::follow(double reach) {
    const bool newly_unlimited = reach == unlimited && reach_ != unlimited;
    reach_ = reach;
    is_short_ = false;
    const std::span<const ScaledView> views = views_.views();
    discs_.resize(reach < 0 ? 0 : views.size());
    for (std::size_t i = 0; i < discs_.size(); ++i) {
        const double margin = grid_.cell_size * views[i].scale;
        const Disc disc{{views[i].position.x, views[i].position.z}, reach * views[i].scale + margin};
        const Disc& before = discs_[i];
        const double moved = squared(disc.centre.x - before.centre.x, disc.centre.z - before.centre.z);
        if (disc.radius == before.radius && moved < margin * margin) continue;
        discs_[i] = search(disc, before);
        is_short_ = is_short_ || discs_[i].radius < disc.radius;
    }
    for (std::size_t row = 0; newly_unlimited && row < chunks_.size(); ++row) {
        if (!is_vast(chunks_[row])) offer(chunks_[row], {.radius = unlimited}, {});
    }
    constexpr std::size_t few = 256;
    if (frontier_.empty() && frontier_.capacity() > few) frontier_.shrink_to_fit();
}

Finder::Disc Finder::search(Disc disc, const Disc& before) {
    const auto square = [&disc](double radius) { return grown({disc.centre, disc.centre}, radius + edge_tolerance); };
    if (reach_ == unlimited) {
        // The other chunks are offered whole, once.
        chunks_.overlapping(square(grid_.cell_size * most_cells_across / 2), scratch_);
        std::erase_if(scratch_, [this](const Chunk* chunk) { return !is_vast(*chunk); });
    } else {
        const std::pair ring{&disc, &before};  // one capture, so that std::function needs no memory
        const auto adds = [&ring, this](const Rect& rect) {
            const bool may_be_vast =
                std::max(rect.max.x - rect.min.x, rect.max.z - rect.min.z) > grid_.cell_size * (most_cells_across - 2);
            return ring.first->meets(rect) && (may_be_vast || !ring.second->holds(rect));
        };
        chunks_.overlapping(square(disc.radius), scratch_, adds);
        // Where that is too many for one tick, the disc grows by a share of its area.
        constexpr double most_chunks = 1024;
        const double share = most_chunks / static_cast<double>(scratch_.size() + 1);
        const double moved = std::sqrt(squared(disc.centre.x - before.centre.x, disc.centre.z - before.centre.z));
        const double held = std::max(before.radius - moved, 0.0);
        const double radius = std::sqrt(held * held + share * (disc.radius * disc.radius - held * held));
        if (radius < disc.radius) {
            disc.radius = std::min(radius + 2 * grid_.cell_size, disc.radius);
            chunks_.overlapping(square(disc.radius), scratch_, adds);
        }
    }
    for (const Chunk* chunk : scratch_) offer(*chunk, disc, before);
    return disc;
}

void Finder::add(const Chunk& chunk) noexcept {
    if (reach_ < 0) return;
    try {
        if (!is_vast(chunk)) return offer(chunk, {.radius = unlimited}, {});
        for (const Disc& disc : discs_) offer(chunk, disc, {});
    } catch (const std::bad_alloc&) {
        discs_.clear();
        reach_ = -1;
    }
}

void Finder::defer(const Page& page) {
    const Cell place = page.place();
    push({views_.least_distance(page.box()), page.chunk().id, {place, {place.x + 1, place.z + 1}}});
}

void Finder::push(const Region& region) {
    reserve_extra(frontier_, 1);
    frontier_.push_back(region);
    std::push_heap(frontier_.begin(), frontier_.end());
}

void Finder::restart() noexcept {
    std::pmr::vector<Region>(frontier_.get_allocator()).swap(frontier_);
    discs_.clear();
    reach_ = -1;
    is_short_ = false;
}

void Finder::offer(const Chunk& chunk, Disc inside, Disc outside) {
    if (is_vast(chunk)) {
        for (Disc* disc : {&inside, &outside}) {
            disc->radius = std::min(disc->radius, grid_.cell_size * most_cells_across / 2);
        }
    }
    if (!inside.meets(chunk.rect) || outside.holds(chunk.rect)) return;
    offer(chunk, {0, chunk.id, page_places(chunk, chunk.cells), inside, outside}, chunk.rect);
}

void Finder::offer(const Chunk& chunk, Region region, const Rect& rect) {
    if (is_empty(region.places) || views_.plan_distance(rect) > keep_distance()) return;
    region.distance = views_.least_distance({rect, chunk.shown()->heights});
    push(region);
}

std::optional<Finder::Place> Finder::step() {
    std::pop_heap(frontier_.begin(), frontier_.end());
    Region region = frontier_.back();
    frontier_.pop_back();
    // The chunk may have gone since, or another may have its id.
    Chunk* const chunk = chunks_.find(region.chunk);
    if (!chunk) return std::nullopt;
    const auto [min, max] = common(region.places, page_places(*chunk, chunk->cells));
    if (max.x - min.x == 1 && max.z - min.z == 1) return Place{chunk, min};

    const Cell middle{min.x + (max.x - min.x) / 2, min.z + (max.z - min.z) / 2};
    for (const CellRange& quarter : {CellRange{min, middle}, CellRange{{middle.x, min.z}, {max.x, middle.z}},
                                     CellRange{{min.x, middle.z}, {middle.x, max.z}}, CellRange{middle, max}}) {
        if (is_empty(quarter)) continue;
        const Rect rect = rect_of(grid_, *chunk, cells_of_pages(*chunk, quarter));
        region.places = quarter;
        if (region.inside.meets(rect) && !region.outside.holds(rect)) offer(*chunk, region, rect);
    }
    return std::nullopt;
}

}  // namespace sward::detail
