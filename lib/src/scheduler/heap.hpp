#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "scheduler/support.hpp"

namespace sward::detail {

/// Where a thing stands in a Heap. The heap keeps it up to date.
enum class HeapPlace : std::uint32_t { none = 0xffffffff };

/// A binary heap, least first, from which any entry can be removed. `Entry::place()` returns its thing's HeapPlace.
///
/// The scheduler's heaps are in order of distances that change as the views move. An entry holds the distance when it
/// was measured plus the views' travel until then. No distance can have fallen by more than the travel since, so that
/// is a bound, and only entries that reach the top have to be measured again.
template <class Entry>
class Heap {
public:
    explicit Heap(std::pmr::memory_resource* memory) : entries_(memory) {}

    bool empty() const { return entries_.empty(); }
    std::size_t size() const { return entries_.size(); }
    const Entry& top() const { return entries_.front(); }

    void make_room(std::size_t extra) { detail::make_room(entries_, extra); }
    void trim() { detail::trim(entries_); }

    /// Adds the entry, or replaces its thing's. It can fail only in adding one without room.
    void set(const Entry& entry) {
        if (entry.place() != HeapPlace::none) return sift(static_cast<std::size_t>(entry.place()), entry);
        make_room(1);
        entries_.push_back(entry);
        sift(entries_.size() - 1, entry);
    }

    void erase(HeapPlace place) noexcept {
        if (place == HeapPlace::none) return;
        const auto index = static_cast<std::size_t>(place);
        entries_[index].place() = HeapPlace::none;
        const Entry last = entries_.back();
        entries_.pop_back();
        if (index < entries_.size()) sift(index, last);
    }

    void clear() noexcept {
        for (const Entry& entry : entries_) entry.place() = HeapPlace::none;
        std::pmr::vector<Entry>(entries_.get_allocator()).swap(entries_);
    }

private:
    void put(std::size_t index, const Entry& entry) noexcept {
        entries_[index] = entry;
        entry.place() = HeapPlace{static_cast<std::uint32_t>(index)};
    }

    void sift(std::size_t index, const Entry& entry) noexcept {
        for (; index > 0 && entry < entries_[(index - 1) / 2]; index = (index - 1) / 2) {
            put(index, entries_[(index - 1) / 2]);
        }
        for (std::size_t child = 2 * index + 1; child < entries_.size(); child = 2 * index + 1) {
            if (child + 1 < entries_.size() && entries_[child + 1] < entries_[child]) ++child;
            if (!(entries_[child] < entry)) break;
            put(index, entries_[child]);
            index = child;
        }
        put(index, entry);
    }

    std::pmr::vector<Entry> entries_;
};

/// Added to each step of the views' travel, so that rounding can't make a bound untrue.
inline constexpr double travel_margin = 1e-6;
/// Past this the travel starts again from 0, so that it stays that exact.
inline constexpr double longest_travel = 1e6;

}  // namespace sward::detail
