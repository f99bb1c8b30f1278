#include "scheduler/work/ledger.hpp"

#include <algorithm>

namespace sward::detail {

Ledger::Lease::Lease(Reservation& reservation) {
    Ledger& ledger = reservation.ledger_;
    const std::lock_guard lock(ledger.mutex_);
    ledger.fit_last_list(ledger.records_.size() + 1);
    entry_ = &*ledger.records_.try_emplace(ledger.records_.end(), PatchId{++ledger.last_id_});
    entry_->second.ledger = &ledger;
}

Ledger::Lease::~Lease() {
    if (!entry_) return;
    Record& record = entry_->second;
    Ledger& ledger = *record.ledger;
    ledger.bytes_ -= record.bytes;
    const std::lock_guard lock(ledger.mutex_);
    if (record.stage == Stage::held) {
        record.stage = Stage::dropped;
        record.next = std::exchange(ledger.dropped_, entry_);
        ++ledger.dropped_count_;
    } else {
        ledger.records_.erase(id());
    }
}

PatchId Ledger::Lease::id() const { return entry_->first; }

std::size_t Ledger::Lease::bytes() const { return entry_ ? entry_->second.bytes : 0; }

void Ledger::Record::set_size(std::uint32_t new_count, std::size_t new_bytes) noexcept {
    constexpr std::uint32_t most = (1U << 29) - 1;
    count = std::min(new_count, most) & most;
    bytes = static_cast<std::uint32_t>(std::min<std::size_t>(new_bytes, UINT32_MAX));
}

void Ledger::Lease::hold(PatchHandle handle, std::uint32_t count, std::size_t bytes,
                         Reservation& reservation) noexcept {
    Record& record = entry_->second;
    Ledger& ledger = *record.ledger;
    const std::lock_guard lock(ledger.mutex_);
    record.handle = handle;
    record.set_size(count, bytes);
    record.stage = Stage::held;
    ledger.bytes_ += record.bytes - std::exchange(reservation.bytes_, 0);  // wraps round when it shrinks
    ++ledger.totals_.handles;
}

void Ledger::Lease::correct(std::uint32_t count, std::size_t bytes) noexcept {
    Record& record = entry_->second;
    Ledger& ledger = *record.ledger;
    const std::lock_guard lock(ledger.mutex_);
    const std::uint64_t old_count = record.count;
    const std::size_t old_bytes = record.bytes;
    record.set_size(count, bytes);
    ledger.bytes_ += record.bytes - old_bytes;
    if (record.shown != 0) ledger.totals_.instances += record.count - old_count;
}

// Only the tick's thread sets an owner or reads one.
void Ledger::Lease::set_owner(WantedCell* owner) noexcept {
    if (entry_) entry_->second.owner = owner;
}

Ledger::Totals Ledger::totals() const {
    const std::lock_guard lock(mutex_);
    Totals totals = totals_;
    totals.spare_bytes = last_list_.capacity() * sizeof(ReleasedPatch);
    return totals;
}

WantedCell* Ledger::owner_of(PatchId id) const {
    const std::lock_guard lock(mutex_);
    const auto found = records_.find(id);
    return found != records_.end() && found->second.stage == Stage::held ? found->second.owner : nullptr;
}

std::vector<PatchHandle> Ledger::handles() const {
    const std::lock_guard lock(mutex_);
    std::vector<PatchHandle> result;
    result.reserve(totals_.handles);
    for (const auto& [id, record] : records_) {
        if (record.stage != Stage::unused) result.push_back(record.handle);
    }
    return result;
}

void Ledger::fit_last_list(std::size_t records) {
    constexpr std::size_t few = 64;
    if (records <= last_list_.capacity() && last_list_.capacity() <= 2 * records + few) return;
    std::vector<ReleasedPatch> list;
    list.reserve(records + records / 8 + few);
    last_list_.swap(list);
}

void Ledger::flush(std::vector<Showing>& shown, Changes& changes) {
    const std::lock_guard lock(mutex_);
    if (!records_.empty()) fit_last_list(records_.size());
    changes.released.reserve(dropped_count_);
    changes.shown.reserve(shown.size());
    for (const Showing& showing : shown) {
        Record& record = showing.entry_->second;
        if (record.stage != Stage::held) continue;
        record.shown = 1;
        ++totals_.shown;
        totals_.instances += record.count;
        changes.shown.push_back(showing.patch_);
    }
    shown.clear();
    release_dropped(changes);
}

void Ledger::release_all(Changes& changes) noexcept {
    const std::lock_guard lock(mutex_);
    changes.released = std::exchange(last_list_, {});
    release_dropped(changes);
    for (Entry& entry : records_) {
        if (entry.second.stage == Stage::held) release(entry, changes);
    }
}

void Ledger::release(Entry& entry, Changes& changes) noexcept {
    Record& record = entry.second;
    changes.released.push_back({entry.first, record.handle, record.shown != 0});
    --totals_.handles;
    if (record.shown != 0) {
        --totals_.shown;
        totals_.instances -= record.count;
    }
    record.stage = Stage::unused;
    record.shown = 0;
}

void Ledger::release_dropped(Changes& changes) noexcept {
    while (dropped_) {
        Entry& entry = *std::exchange(dropped_, dropped_->second.next);
        release(entry, changes);
        records_.erase(PatchId{entry.first});
    }
    dropped_count_ = 0;
}

}  // namespace sward::detail
