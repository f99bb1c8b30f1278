// The condition on its way from a system's commits to the render thread.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <vector>

#include "sward/condition_tiles.hpp"
#include "sward/geometry.hpp"

namespace sward::gpu {

/// Any number of updates as one. A tile that they replace many times is in it once.
struct ConditionChanges {
    bool starts_afresh = false;
    std::map<Cell, std::shared_ptr<const ConditionTile>> tiles;  ///< Null where one has been freed.
    std::uint32_t now = 0;
    std::shared_ptr<const std::vector<VarietyRegrowth>> varieties;  ///< Null if no update has been added.

    /// If it throws, it can be called again with the same update.
    void add(const ConditionUpdate& later);
    void add(ConditionChanges&& later) noexcept;
};

/// Holds updates until the render thread reaches their ticks.
class ConditionQueue {
public:
    /// Those before `oldest_kept` are merged, so a queue that nothing takes from holds little but the newest tiles.
    void post(std::uint64_t tick, std::shared_ptr<const ConditionUpdate> update, std::uint64_t oldest_kept) noexcept;
    /// For when ticks count from the start again.
    void make_all_due() noexcept;

    /// If it throws, nothing is lost.
    ConditionChanges take(std::uint64_t tick);

    /// Whether there was no memory to post an update, and none has started afresh since.
    [[nodiscard]] bool has_gap() const { return has_gap_; }

private:
    struct Posted {
        std::uint64_t tick = 0;
        std::shared_ptr<const ConditionUpdate> update;
    };

    void merge_until(std::uint64_t tick);

    std::list<Posted> posted_;
    ConditionChanges due_;
    bool has_gap_ = false;
};

}  // namespace sward::gpu
