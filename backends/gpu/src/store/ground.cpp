#include "store/ground.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <glm/common.hpp>

#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

constexpr int region_shift = 3;

Region::Key key_of(const PatchFrame& frame) {
    return {frame.variety, {frame.cell.x >> region_shift, frame.cell.z >> region_shift}};
}

bool comes_before(const StoredPatch& a, const StoredPatch& b) {
    if (a.frame.cell != b.frame.cell) return a.frame.cell < b.frame.cell;
    return a.source->chunk < b.source->chunk;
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
    Intake::Arrivals arrivals = intake_->take(tick);
    previous_transform_ = std::exchange(placed_, true) ? transform_ : arrivals.transform;
    transform_ = arrivals.transform;
    if (arrivals.varieties) varieties_ = std::move(arrivals.varieties);
    return std::move(arrivals.events);
}

void Ground::insert(StoredPatch patch) {
    Region& region = regions_[key_of(patch.frame)];
    take_in(region, patch, region.patches.empty());
    const auto place = std::ranges::upper_bound(region.patches, patch, comes_before);
    region.patches.insert(place, std::move(patch));
}

StoredPatch* Ground::find(const StagedPatch& patch) {
    const auto region = regions_.find(key_of(patch.frame));
    if (region == regions_.end()) return nullptr;
    for (StoredPatch& stored : region->second.patches) {
        if (stored.source.get() == &patch) return &stored;
    }
    return nullptr;
}

void Ground::erase(const StagedPatch& patch) noexcept {
    const auto found = regions_.find(key_of(patch.frame));
    if (found == regions_.end()) return;
    Region& region = found->second;
    std::erase_if(region.patches, [&](const StoredPatch& stored) { return stored.source.get() == &patch; });
    for (const StoredPatch& stored : region.patches) take_in(region, stored, &stored == region.patches.data());
    if (region.patches.empty()) regions_.erase(found);
}

}  // namespace sward::gpu
