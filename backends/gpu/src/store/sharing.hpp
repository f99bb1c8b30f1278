// Tells two systems that share a renderer from one that hands it over to the next. A system is known by its list of
// varieties.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "sward/condition_tiles.hpp"
#include "sward/renderer.hpp"

namespace sward::gpu {

using Varieties = std::shared_ptr<const std::vector<VarietyInfo>>;

class Sharing {
public:
    /// For a commit whose varieties are not the last one's. It `interrupts` if it can't be the same system's next.
    void note_switch(const Varieties& from, const Varieties& to, bool interrupts) noexcept {
        if (!displaced_.expired() && !newcomer_.expired()) {
            if (to != displaced_.lock()) return;
            if (returns_ < returns_in_a_handover) {
                ++returns_;
            } else if (*from != *to || !condition_owner_.expired()) {
                // Two with the same varieties and no condition are both drawn.
                is_shared_ = true;
            }
        } else if (interrupts) {
            displaced_ = from;
            newcomer_ = to;
            returns_ = 0;
        }
    }

    /// Whether a commit's condition is to be drawn. A system that leaves clears its own, and not its successor's.
    [[nodiscard]] bool admits(const ConditionUpdate& update, const Varieties& from, bool has_patches) noexcept {
        if (!update.starts_afresh) return true;
        const Varieties owner = condition_owner_.lock();
        if (update.tiles.empty() && has_patches && owner && owner != from) return false;
        condition_owner_ = from;
        return true;
    }

    /// Whether two systems have gone on taking turns since the last call.
    bool take_is_shared() noexcept { return std::exchange(is_shared_, false); }

private:
    /// The old system may tick a few more times, and commits once more when it is destroyed.
    static constexpr int returns_in_a_handover = 8;

    Varieties::weak_type displaced_;
    Varieties::weak_type newcomer_;
    Varieties::weak_type condition_owner_;
    int returns_ = 0;
    bool is_shared_ = false;
};

}  // namespace sward::gpu
