#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <mutex>
#include <utility>
#include <vector>

#include "sward/renderer.hpp"

namespace sward::detail {

class WantedCell;

/// Accounts for every handle and every byte. A patch is held through a Lease, and dropping the lease, on any thread
/// and for any reason, is what releases it: so each handle is released exactly once. Thread-safe.
class Ledger {
    struct Record;
    using Entry = std::pair<const PatchId, Record>;

public:
    /// Bytes that a build may come to need.
    class Reservation {
    public:
        Reservation(Ledger& ledger, std::size_t bytes) : ledger_(ledger), bytes_(bytes) { ledger.bytes_ += bytes; }
        Reservation(const Reservation&) = delete;
        Reservation& operator=(const Reservation&) = delete;
        ~Reservation() { ledger_.bytes_ -= bytes_; }

    private:
        friend class Ledger;

        Ledger& ledger_;
        std::size_t bytes_;
    };

    class Lease {
    public:
        Lease() = default;
        /// Takes all the memory that holding a handle needs, so that nothing can fail once there is one.
        explicit Lease(Reservation& reservation);
        Lease(Lease&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
        Lease& operator=(Lease other) noexcept {
            std::swap(entry_, other.entry_);
            return *this;
        }
        ~Lease();

        explicit operator bool() const { return entry_ != nullptr; }
        PatchId id() const;
        std::size_t bytes() const;

        /// The patch's bytes take the reservation's place.
        void hold(PatchHandle handle, std::uint32_t count, std::size_t bytes, Reservation& reservation) noexcept;
        void correct(std::uint32_t count, std::size_t bytes) noexcept;
        /// Who gets the renderer's reports about the patch; null for nobody.
        void set_owner(WantedCell* owner) noexcept;

    private:
        friend class Ledger;

        Entry* entry_ = nullptr;
    };

    /// A patch for the next commit. Its record lasts until then, even if its lease doesn't.
    class Showing {
    public:
        Showing(const Lease& lease, const ShownPatch& patch) : entry_(lease.entry_), patch_(patch) {}

    private:
        friend class Ledger;

        Entry* entry_;
        ShownPatch patch_;
    };

    struct Totals {
        std::uint64_t handles = 0;
        std::uint64_t shown = 0;
        std::uint64_t instances = 0;
        std::size_t spare_bytes = 0;  // of its own, outside its memory resource
    };

    /// The most that one patch costs of the ledger's own memory.
    static constexpr std::size_t bytes_per_record = 72 + 2 * sizeof(ReleasedPatch);

    explicit Ledger(std::pmr::memory_resource* memory) : records_(memory) {}

    std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }
    Totals totals() const;
    WantedCell* owner_of(PatchId id) const;
    std::vector<PatchHandle> handles() const;

    /// Moves `shown` and all that was dropped into a change list. A patch that was dropped before it could be
    /// committed is only released. If this throws, nothing has changed.
    void flush(std::vector<Showing>& shown, Changes& changes);
    /// Releases every handle, whether or not its lease is still held.
    void release_all(Changes& changes) noexcept;

private:
    enum class Stage : std::uint32_t { unused, held, dropped };

    struct Record {
        Ledger* ledger = nullptr;
        PatchHandle handle{};
        union {
            WantedCell* owner = nullptr;
            Entry* next;  // once it is dropped
        };
        // Packed, since there is one for nearly every cell.
        std::uint32_t bytes = 0;
        std::uint32_t count : 29 = 0;
        Stage stage : 2 = Stage::unused;
        std::uint32_t shown : 1 = 0;

        void set_size(std::uint32_t new_count, std::size_t new_bytes) noexcept;
    };

    void fit_last_list(std::size_t records);
    void release(Entry& entry, Changes& changes) noexcept;
    void release_dropped(Changes& changes) noexcept;

    mutable std::mutex mutex_;
    std::pmr::map<PatchId, Record> records_;
    std::uint64_t last_id_ = 0;
    Entry* dropped_ = nullptr;
    std::size_t dropped_count_ = 0;
    std::vector<ReleasedPatch> last_list_;  // room for release_all, which must not fail
    Totals totals_;
    std::atomic<std::size_t> bytes_{0};
};

using Lease = Ledger::Lease;

}  // namespace sward::detail
