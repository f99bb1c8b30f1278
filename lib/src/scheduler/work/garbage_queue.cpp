#include "scheduler/work/garbage_queue.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "sward/heightfield.hpp"

namespace sward::detail {

void GarbageQueue::put_if_large(GroundPtr ground, const Ground& next, std::size_t exclusions_changed) noexcept {
    // Each takes about a tenth of a millisecond to free.
    constexpr std::uint64_t many_posts = 1 << 18;
    constexpr std::size_t many_exclusions = 256;
    bool large = exclusions_changed >= many_exclusions;
    if (ground->surface != next.surface) {
        const Heightfield* const field = ground->surface->as_heightfield();
        large |= field ? std::uint64_t{field->desc().posts.x} * field->desc().posts.z >= many_posts : has_workers_;
    }
    try {
        if (large) unsealed_.push_back({std::move(ground)});
    } catch (const std::bad_alloc&) {
        return;
    }
}

void GarbageQueue::seal(Tick tick) noexcept {
    if (unsealed_.empty()) return;
    for (Item& item : unsealed_) item.tick = tick;
    const std::lock_guard lock(mutex_);
    sealed_.splice(sealed_.end(), unsealed_);
}

bool GarbageQueue::has_sealed() const {
    const std::lock_guard lock(mutex_);
    return !sealed_.empty();
}

void GarbageQueue::release(Tick through) noexcept {
    std::list<Item> going;  // destroyed outside the lock
    const std::lock_guard lock(mutex_);
    const auto kept =
        std::find_if(sealed_.begin(), sealed_.end(), [through](const Item& item) { return item.tick > through; });
    going.splice(going.end(), sealed_, sealed_.begin(), kept);
}

}  // namespace sward::detail
