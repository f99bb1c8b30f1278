#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory_resource>
#include <mutex>
#include <vector>

#include "sward/renderer.hpp"

namespace sward::detail {

class Site;

/// Accounts for every handle and every byte. A patch is held through a Lease, and dropping the lease, on any thread
/// and for any reason, is what releases it: so each handle is released exactly once. Thread-safe.
class Ledger {
    struct Record;

public:
    class Lease {
    public:
        Lease() = default;
        Lease(Lease&& other) noexcept { swap(other); }
        Lease& operator=(Lease other) noexcept {
            swap(other);
            return *this;
        }
        ~Lease();

        std::size_t bytes() const { return bytes_; }
        bool has_patch() const { return record_ != nullptr; }
        void resize(std::size_t bytes) noexcept;

        /// Takes all the memory that holding a handle needs, so that nothing can fail once there is one.
        PatchId open();
        void hold(PatchHandle handle, std::uint32_t count) noexcept;

        /// Who gets the renderer's reports about the patch; null for nobody.
        void set_site(Site* site) noexcept;
        void set_count(std::uint32_t count) noexcept;

    private:
        friend class Ledger;
        void swap(Lease& other) noexcept;

        Ledger* ledger_ = nullptr;
        Record* record_ = nullptr;
        std::size_t bytes_ = 0;
    };

    struct Totals {
        std::uint64_t handles = 0;
        std::uint64_t shown = 0;
        std::uint64_t instances = 0;
    };

    explicit Ledger(std::pmr::memory_resource* memory) : records_(memory) {}

    Lease reserve(std::size_t bytes) noexcept;
    std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }
    Totals totals() const;
    Site* site_of(PatchId id) const;
    std::vector<PatchHandle> handles() const;

    /// Moves `shown` and all that was dropped into a change list. A patch that was dropped before it could be
    /// committed is only released. If this throws, nothing has changed.
    void flush(std::vector<ShownPatch>& shown, Changes& changes);
    /// Releases every handle, whether or not its lease is still held.
    void release_all(Changes& changes) noexcept;

private:
    enum class Stage : std::uint8_t { unused, held, dropped };

    struct Record {
        PatchId id{};  // its generation << 32 | its index
        PatchHandle handle{};
        Site* site = nullptr;
        Record* next = nullptr;  // in the free or the dropped list
        std::uint32_t count = 0;
        Stage stage = Stage::unused;
        bool shown = false;
    };

    void release(Record& record, Changes& changes) noexcept;
    void release_dropped(Changes& changes) noexcept;

    mutable std::mutex mutex_;
    std::pmr::deque<Record> records_;
    Record* free_ = nullptr;
    Record* dropped_ = nullptr;
    std::size_t dropped_count_ = 0;
    std::vector<ReleasedPatch> last_list_;  // room for release_all, which must not fail
    Totals totals_;
    std::atomic<std::size_t> bytes_{0};
};

using Lease = Ledger::Lease;

}  // namespace sward::detail
