#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "scheduler/chunk.hpp"

namespace sward::detail {

/// Holds the old grounds that would take the tick too long to free, for a worker or a later call of the host's.
/// Thread-safe.
class GarbageQueue {
public:
    /// A surface of unknown size is worth a worker's time, but not the host's wait.
    explicit GarbageQueue(bool has_workers) : has_workers_(has_workers) {}

    /// Keeps a ground only if much of it isn't shared with the next, and there is memory to.
    void put_if_large(GroundPtr ground, const Ground& next, std::size_t exclusions_changed) noexcept;

    /// Call at the end of a tick, when the tick itself holds none of what it put in.
    void seal(Tick tick) noexcept;
    bool has_sealed() const;
    /// Lets go of all that was sealed up to a tick.
    void release(Tick through = std::numeric_limits<Tick>::max()) noexcept;

private:
    struct Item {
        GroundPtr ground;
        Tick tick = 0;
    };

    const bool has_workers_;
    std::list<Item> unsealed_;  // the tick's own
    mutable std::mutex mutex_;
    std::list<Item> sealed_;
};

}  // namespace sward::detail
