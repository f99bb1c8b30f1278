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
    explicit Heap(std::pmr::memory_resource* memory) : blocks_(memory) {}

    bool empty() const { return size_ == 0; }
    std::size_t size() const { return size_; }
    const Entry& top() const { return blocks_.front().front(); }
    const Entry& operator[](std::size_t index) const { return blocks_[index / block_size][index % block_size]; }

    void reserve_extra(std::size_t extra) {
        while (blocks_.size() * block_size < size_ + extra) blocks_.emplace_back(block_size);
    }
    /// Gives back the room that it no longer needs.
    void trim() noexcept {
        while (blocks_.size() > size_ / block_size + 2) blocks_.pop_back();
    }

    /// Adds the entry, or replaces its thing's. It can fail only in adding one without room.
    void set(const Entry& entry) {
        if (entry.place() != HeapPlace::none) return sift(static_cast<std::size_t>(entry.place()), entry);
        reserve_extra(1);
        sift(size_++, entry);
    }

    void erase(HeapPlace place) noexcept {
        if (place == HeapPlace::none) return;
        const auto index = static_cast<std::size_t>(place);
        at(index).place() = HeapPlace::none;
        if (index != --size_) sift(index, at(size_));
    }

    void clear() noexcept {
        for (; size_ > 0; --size_) at(size_ - 1).place() = HeapPlace::none;
        blocks_.clear();
    }

private:
    // In blocks, so that growing never copies them all inside one tick.
    static constexpr std::size_t block_size = 128;

    Entry& at(std::size_t index) { return blocks_[index / block_size][index % block_size]; }

    void put(std::size_t index, const Entry& entry) noexcept {
        at(index) = entry;
        entry.place() = HeapPlace{static_cast<std::uint32_t>(index)};
    }

    void sift(std::size_t index, const Entry& entry) noexcept {
        for (; index > 0 && entry < at((index - 1) / 2); index = (index - 1) / 2) put(index, at((index - 1) / 2));
        for (std::size_t child = 2 * index + 1; child < size_; child = 2 * index + 1) {
            if (child + 1 < size_ && at(child + 1) < at(child)) ++child;
            if (!(at(child) < entry)) break;
            put(index, at(child));
            index = child;
        }
        put(index, entry);
    }

    std::pmr::vector<std::pmr::vector<Entry>> blocks_;
    std::size_t size_ = 0;
};

/// Added to each step of the views' travel, so that rounding can't make a bound untrue.
inline constexpr double travel_margin = 1e-6;
/// Past this the travel starts again from 0, so that it stays that exact.
inline constexpr double longest_travel = 1e6;

}  // namespace sward::detail
