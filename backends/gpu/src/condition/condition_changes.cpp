#include "condition/condition_changes.hpp"

#include <new>
#include <utility>

namespace sward::gpu {

void ConditionChanges::add(const ConditionUpdate& later) {
    if (later.starts_afresh) {
        tiles.clear();
        starts_afresh = true;
    }
    for (const ChangedTile& changed : later.tiles) tiles[{changed.x, changed.z}] = changed.tile;
    now = later.now;
    varieties = later.varieties;
}

void ConditionChanges::add(ConditionChanges&& later) noexcept {
    if (!later.varieties) return;
    if (!later.starts_afresh) later.tiles.merge(tiles);
    later.starts_afresh = later.starts_afresh || starts_afresh;
    *this = std::move(later);
}

void ConditionQueue::post(std::uint64_t tick, std::shared_ptr<const ConditionUpdate> update,
                          std::uint64_t oldest_kept) noexcept {
    try {
        if (update) {
            const bool mends_gap = update->starts_afresh;
            posted_.push_back({tick, update});
            has_gap_ = has_gap_ && !mends_gap;
            update.reset();
        }
        if (oldest_kept > 0) merge_until(oldest_kept - 1);
    } catch (const std::bad_alloc&) {
        // What could not be merged is still posted.
        has_gap_ = has_gap_ || update != nullptr;
    }
}

void ConditionQueue::make_all_due() noexcept {
    for (Posted& posted : posted_) posted.tick = 0;
}

ConditionChanges ConditionQueue::take(std::uint64_t tick) {
    merge_until(tick);
    return std::exchange(due_, {});
}

void ConditionQueue::merge_until(std::uint64_t tick) {
    for (; !posted_.empty() && posted_.front().tick <= tick; posted_.pop_front()) due_.add(*posted_.front().update);
}

}  // namespace sward::gpu
