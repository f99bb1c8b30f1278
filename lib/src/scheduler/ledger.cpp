#include "scheduler/ledger.hpp"

#include <utility>

#include "scheduler/support.hpp"

namespace sward::detail {
namespace {

constexpr std::uint64_t one_generation = std::uint64_t{1} << 32;

std::size_t index_of(PatchId id) { return static_cast<std::uint32_t>(id); }

}  // namespace

Ledger::Lease::~Lease() {
    if (!ledger_) return;
    ledger_->bytes_ -= bytes_;
    if (!record_) return;
    const std::lock_guard lock(ledger_->mutex_);
    record_->site = nullptr;
    if (record_->stage == Stage::held) {
        record_->stage = Stage::dropped;
        record_->next = std::exchange(ledger_->dropped_, record_);
        ++ledger_->dropped_count_;
    } else {
        record_->next = std::exchange(ledger_->free_, record_);
    }
}

void Ledger::Lease::swap(Lease& other) noexcept {
    std::swap(ledger_, other.ledger_);
    std::swap(record_, other.record_);
    std::swap(bytes_, other.bytes_);
}

void Ledger::Lease::resize(std::size_t bytes) noexcept {
    ledger_->bytes_ += bytes - bytes_;  // wraps round when it shrinks
    bytes_ = bytes;
}

PatchId Ledger::Lease::open() {
    const std::lock_guard lock(ledger_->mutex_);
    make_room(ledger_->last_list_, ledger_->records_.size() + 1);
    if (!ledger_->free_) {
        const std::size_t index = ledger_->records_.size();
        ledger_->free_ = &ledger_->records_.emplace_back(Record{.id = PatchId{index}});
    }
    record_ = std::exchange(ledger_->free_, ledger_->free_->next);
    record_->id = PatchId{static_cast<std::uint64_t>(record_->id) + one_generation};
    return record_->id;
}

void Ledger::Lease::hold(PatchHandle handle, std::uint32_t count) noexcept {
    const std::lock_guard lock(ledger_->mutex_);
    record_->handle = handle;
    record_->count = count;
    record_->stage = Stage::held;
    ++ledger_->totals_.handles;
}

void Ledger::Lease::set_site(Site* site) noexcept {
    if (!record_) return;
    const std::lock_guard lock(ledger_->mutex_);
    record_->site = site;
}

void Ledger::Lease::set_count(std::uint32_t count) noexcept {
    const std::lock_guard lock(ledger_->mutex_);
    if (record_->shown) ledger_->totals_.instances += std::uint64_t{count} - record_->count;
    record_->count = count;
}

Lease Ledger::reserve(std::size_t bytes) noexcept {
    Lease lease;
    lease.ledger_ = this;
    lease.resize(bytes);
    return lease;
}

Ledger::Totals Ledger::totals() const {
    const std::lock_guard lock(mutex_);
    return totals_;
}

Site* Ledger::site_of(PatchId id) const {
    const std::lock_guard lock(mutex_);
    const std::size_t index = index_of(id);
    return index < records_.size() && records_[index].id == id ? records_[index].site : nullptr;
}

std::vector<PatchHandle> Ledger::handles() const {
    const std::lock_guard lock(mutex_);
    std::vector<PatchHandle> result;
    result.reserve(totals_.handles);
    for (const Record& record : records_) {
        if (record.stage != Stage::unused) result.push_back(record.handle);
    }
    return result;
}

void Ledger::flush(std::vector<ShownPatch>& shown, Changes& changes) {
    const std::lock_guard lock(mutex_);
    changes.released.reserve(dropped_count_);
    changes.shown.reserve(shown.size());
    for (const ShownPatch& patch : shown) {
        Record& record = records_[index_of(patch.info.id)];
        if (record.stage != Stage::held) continue;
        record.shown = true;
        ++totals_.shown;
        totals_.instances += record.count;
        changes.shown.push_back(patch);
    }
    shown.clear();
    release_dropped(changes);
}

void Ledger::release_all(Changes& changes) noexcept {
    const std::lock_guard lock(mutex_);
    changes.released = std::exchange(last_list_, {});
    release_dropped(changes);
    for (Record& record : records_) {
        if (record.stage == Stage::held) release(record, changes);
    }
}

void Ledger::release(Record& record, Changes& changes) noexcept {
    changes.released.push_back({record.id, record.handle, record.shown});
    --totals_.handles;
    if (record.shown) {
        --totals_.shown;
        totals_.instances -= record.count;
    }
    record.stage = Stage::unused;
    record.shown = false;
}

void Ledger::release_dropped(Changes& changes) noexcept {
    while (dropped_) {
        Record& record = *std::exchange(dropped_, dropped_->next);
        release(record, changes);
        record.next = std::exchange(free_, &record);
    }
    dropped_count_ = 0;
}

}  // namespace sward::detail
