#include "store/ground.hpp"

#include <algorithm>
#include <utility>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

constexpr int region_shift = 3;

Region::Key key_of(const PatchFrame& frame) {
    return {frame.variety, {frame.cell.x >> region_shift, frame.cell.z >> region_shift}};
}

std::vector<StoredPatch>::iterator place_of(Region& region, Cell cell, ChunkId chunk) {
    return std::ranges::lower_bound(region.patches, std::pair(cell, chunk), {},
                                    [](const StoredPatch& patch) { return std::pair(patch.frame.cell, patch.chunk); });
}

StoredPatch* find_in(Region& region, const StagedPatch& patch) {
    auto place = place_of(region, patch.frame.cell, patch.chunk);
    for (; place != region.patches.end() && place->frame.cell == patch.frame.cell; ++place) {
        if (place->source.get() == &patch) return &*place;
    }
    return nullptr;
}

void take_in(Region& region, const StoredPatch& patch, bool first) {
    const glm::dvec3 least = to_glm(patch.frame.datum) + glm::dvec3(to_glm(patch.bounds.min));
    const glm::dvec3 greatest = to_glm(patch.frame.datum) + glm::dvec3(to_glm(patch.bounds.max));
    region.least = first ? least : glm::min(region.least, least);
    region.greatest = first ? greatest : glm::max(region.greatest, greatest);
    region.scale_max = std::max(first ? 0 : region.scale_max, patch.frame.scale_max);
    region.least_rank_limit = std::min(first ? 1 : region.least_rank_limit, patch.rank_limit);
}

}  // namespace

std::list<Intake::Event> Ground::advance(std::uint64_t tick) {
    Intake::Arrivals arrivals =
        intake_->take(std::min(tick, std::exchange(held_at_, std::numeric_limits<std::uint64_t>::max())));
    condition_changes_.add(std::move(arrivals.condition));
    previous_transform_ = std::exchange(placed_, true) ? transform_ : arrivals.transform;
    transform_ = arrivals.transform;
    if (arrivals.varieties) varieties_ = std::move(arrivals.varieties);
    return std::move(arrivals.events);
}

bool Ground::has_roots_near(const glm::dvec3& least, const glm::dvec3& greatest) const {
    return std::ranges::any_of(regions_, [&](const auto& entry) {
        const Region& region = entry.second;
        return glm::all(glm::lessThanEqual(glm::max(least, region.least), glm::min(greatest, region.greatest)));
    });
}

void Ground::insert(StoredPatch patch) {
    Region& region = regions_[key_of(patch.frame)];
    take_in(region, patch, region.patches.empty());
    const auto place = place_of(region, patch.frame.cell, patch.chunk);
    if (place != region.patches.end() && !place->source) {
        *place = std::move(patch);
    } else {
        region.patches.insert(place, std::move(patch));
    }
    ++region.live;
}

StoredPatch* Ground::find(const StagedPatch& patch) {
    const auto region = regions_.find(key_of(patch.frame));
    return region == regions_.end() ? nullptr : find_in(region->second, patch);
}

void Ground::erase(const StagedPatch& patch) noexcept {
    const auto found = regions_.find(key_of(patch.frame));
    StoredPatch* const stored = found == regions_.end() ? nullptr : find_in(found->second, patch);
    if (stored == nullptr) return;
    stored->source.reset();
    Region& region = found->second;
    if (--region.live == 0) {
        regions_.erase(found);
    } else if (region.patches.size() > 2 * region.live + 16) {
        std::erase_if(region.patches, [](const StoredPatch& other) { return !other.source; });
    }
}

}  // namespace sward::gpu
