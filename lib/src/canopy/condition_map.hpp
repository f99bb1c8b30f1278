#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "canopy/change_log.hpp"
#include "canopy/condition_edit.hpp"
#include "sward/detail/errors.hpp"

namespace sward::detail {

Failure past_limit(std::size_t memory_bytes);

/// In steps of time.
struct RegrowthTimes {
    std::uint32_t usual = never;
    std::map<VarietyId, std::uint32_t> own;
    bool operator==(const RegrowthTimes&) const = default;
};

/// A system's varieties, in the order of its types, and how they grow back.
struct Regrowth {
    static std::shared_ptr<const Regrowth> of(RegrowthTimes times, std::vector<VarietyRegrowth> varieties);

    RegrowthTimes times;
    std::vector<VarietyRegrowth> varieties;
    RegrowthSpan span;
};

/// The tiles of the condition, their clock and their recent edits. Its calls throw a Failure for what they refuse.
///
/// The tiles are a function of the edits and of `Header::time` alone, so a map that replays another's log is the same
/// down to the memory that it counts.
class ConditionMap {
public:
    struct Header {
        ConditionVersion version;
        /// Up to which regrown tiles are freed. In a follower it is the sender's, since an edit may yet come from
        /// before the follower's own clock.
        std::uint32_t time = 0;
        double seconds = 0;
        bool is_follower = false;
        std::shared_ptr<const Regrowth> regrowth;
    };

    struct Entry {
        TilePtr tile;                        // null only inside a transaction
        std::uint64_t changed = 0;           // the first count of edits at which a follower is sure to have it
        std::optional<std::uint32_t> wound;  // the time of its latest cut or burn
    };

    struct Replaced {
        Cell place;
        Entry entry;
    };

    /// Every change is made through one, and is undone unless it is committed.
    class Transaction {
    public:
        explicit Transaction(ConditionMap& map) : map_(map), header_(map.header_), logged_(map.log_.size()) {}
        Transaction(const Transaction&) = delete;
        Transaction& operator=(const Transaction&) = delete;
        ~Transaction();

        Header& header() { return map_.header_; }
        /// Moves the time on, and frees what has grown back.
        void advance(std::uint32_t time);
        void apply(const ConditionEdit& edit);
        void put(Cell place, TilePtr tile, std::uint64_t changed);
        /// For a tile that was sent and is the same here. It may have differed between the two versions, so a map that
        /// follows this one from there has to be sent it too.
        void confirm(Cell place) { confirmed_.push_back(place); }
        void set_regrowth(RegrowthTimes times);
        /// For a change of the host's own. A map that was empty or a follower starts a history, named by `digest`.
        void take_the_lead(std::uint32_t digest);
        /// For a change that the log can't hold.
        void break_log() { breaks_log_ = true; }

        /// What was there before each `put`.
        std::span<const Replaced> replaced() const { return replaced_; }
        void commit() noexcept;

    private:
        void note_changes() noexcept;

        ConditionMap& map_;
        Header header_;
        std::size_t logged_;
        std::vector<Replaced> replaced_;
        std::vector<Cell> confirmed_;
        bool breaks_log_ = false;
        bool is_committed_ = false;
    };

    ConditionMap(std::span<const GrassType> types, ChangeLog& changes) : changes_(changes) {
        header_.regrowth = regrowth_for(types);
    }

    // A change of types has two steps, so that the system can take it whole or not at all.
    std::shared_ptr<const Regrowth> regrowth_for(std::span<const GrassType> types) const;
    void set_types(std::shared_ptr<const Regrowth> regrowth) noexcept { header_.regrowth = std::move(regrowth); }

    const Header& header() const { return header_; }
    /// The host's clock, in steps.
    std::uint32_t now() const { return static_cast<std::uint32_t>(header_.seconds * condition_steps_per_second); }
    const ConditionTile* tile(Cell place) const;
    const Entry& entry(Cell place) const { return entries_.at(key_of(place)); }
    /// Those that hold a tile, row by row.
    std::vector<Cell> places(const std::optional<CellRange>& within = std::nullopt) const;
    /// Those that were cut or burnt at that time or later, in no order.
    std::vector<Cell> wounded_since(std::uint32_t time) const;
    /// The last edits, oldest first.
    const std::deque<ConditionEdit>& log() const { return log_; }

    const ConditionLimits& limits() const { return limits_; }
    void set_limits(const ConditionLimits& limits);
    ConditionStats stats() const { return {entries_.size(), bytes_, log_bytes_}; }

    /// Null if the renderer has nothing to learn. If it throws, the next call has it all.
    std::shared_ptr<const ConditionUpdate> take_update();
    /// What makes the old renderer drop its tiles. The next update has them all.
    std::shared_ptr<const ConditionUpdate> last_update() noexcept;

private:
    using Wait = std::pair<std::uint32_t, std::uint64_t>;  // no later than a tile's `wound`, and its key

    static std::uint64_t key_of(Cell place) {
        return std::uint64_t{static_cast<std::uint32_t>(place.z)} << 32 | static_cast<std::uint32_t>(place.x);
    }
    static Cell place_of(std::uint64_t key) {
        return {static_cast<std::int32_t>(key), static_cast<std::int32_t>(key >> 32)};
    }
    ConditionUpdate empty_update() const;
    void wait(Wait wait);
    void trim_log() noexcept;

    ChangeLog& changes_;
    Header header_;
    ConditionLimits limits_;
    std::unordered_map<std::uint64_t, Entry> entries_;
    std::size_t bytes_ = 0;
    std::vector<Wait> waits_;  // a heap, earliest first
    bool waits_are_stale_ = false;
    std::deque<ConditionEdit> log_;
    std::size_t log_bytes_ = 0;

    // What the renderer has. The regrowth is null until it has had an update.
    std::shared_ptr<const Regrowth> shown_regrowth_;
    std::uint32_t shown_now_ = 0;
    std::unordered_set<std::uint64_t> unshown_;
};

}  // namespace sward::detail
