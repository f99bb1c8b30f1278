// One ground's condition as the render thread has it.
#pragma once

#include <map>
#include <memory>
#include <optional>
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

    /// The greatest height scale anywhere, and at least 1.
    [[nodiscard]] float tallest() const { return all_.tallest(); }
    /// The same for the tiles near a patch's cell. None if there is no such tile.
    [[nodiscard]] std::optional<float> tallest_near(const PatchFrame& frame) const;

    /// Gives a variety's look its type, its regrowth and the time.
    void write(layout::LookRecord& look, VarietyId variety) const;
    /// Places a patch among the texels, and widens its reach for their height scale. It does nothing, and returns
    /// false, if no tile is near the patch's cell.
    bool write(layout::PatchRecord& record, const PatchFrame& frame) const;

private:
    /// Counts some tiles, and knows their greatest height scale.
    class Tally {
    public:
        void add(float tallest);
        void remove(float tallest);
        [[nodiscard]] bool empty() const { return tiles_ == 0; }
        [[nodiscard]] float tallest() const { return tall_.empty() ? 1 : *tall_.rbegin(); }

    private:
        std::size_t tiles_ = 0;
        std::multiset<float> tall_;  ///< Of the tiles whose height scale passes 1.
    };

    std::map<Cell, Held> tiles_;
    std::unordered_map<std::uint64_t, Tally> blocks_;  ///< Of each square of 16 m that has a tile.
    Tally all_;
    std::uint32_t now_ = 0;
    std::shared_ptr<const std::vector<VarietyRegrowth>> varieties_;
};

}  // namespace sward::gpu
