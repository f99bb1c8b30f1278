// One ground's condition as the render thread has it.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "condition/condition_changes.hpp"
#include "support/layout.hpp"
#include "sward/instance.hpp"

namespace sward::gpu {

class ConditionField {
public:
    struct Held {
        std::shared_ptr<const ConditionTile> tile;
        std::uint32_t first = 0;  ///< Where ConditionStore has put it, in rows of 16 bytes.
        float tallest = 1;        ///< Its greatest height scale.
    };

    /// A null tile erases. Returns the entry, or null then.
    Held* put(Cell place, const std::shared_ptr<const ConditionTile>& tile);
    /// Takes all of `changes` but the tiles.
    void set_time(const ConditionChanges& changes);

    [[nodiscard]] std::map<Cell, Held>& tiles() { return tiles_; }

    /// Gives a variety's look its type, its regrowth and the time, and widens its reach for the height scale.
    void write(layout::LookRecord& look, VarietyId variety) const;
    /// Places a patch among the texels. It does nothing, and returns false, if no tile is near the patch's cell.
    bool write(layout::PatchRecord& record, const PatchFrame& frame) const;

private:
    std::map<Cell, Held> tiles_;
    std::unordered_map<std::uint64_t, std::uint32_t> blocks_;  ///< How many tiles each square of 16 m has.
    std::multiset<float> tallest_;                             ///< Of the tiles whose height scale passes 1.
    std::uint32_t now_ = 0;
    std::shared_ptr<const std::vector<VarietyRegrowth>> varieties_;
};

}  // namespace sward::gpu
