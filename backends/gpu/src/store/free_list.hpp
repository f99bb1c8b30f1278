#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>

namespace sward::gpu {

/// The unused runs of an array. It hands out the smallest that fits, and joins neighbours that are given back.
class FreeList {
public:
    /// The size of the smallest run that holds `size`, or 0.
    [[nodiscard]] std::uint32_t smallest_fit(std::uint32_t size) const {
        const auto best = by_size_.lower_bound({size, 0});
        return best == by_size_.end() ? 0 : best->first;
    }

    [[nodiscard]] std::uint32_t largest() const { return by_size_.empty() ? 0 : by_size_.rbegin()->first; }

    /// Some run must hold it.
    std::uint32_t take(std::uint32_t size) {
        const auto best = by_size_.lower_bound({size, 0});
        const auto [found, first] = *best;
        erase(by_first_.find(first));
        if (found > size) insert(first + size, found - size);
        return first;
    }

    void give(std::uint32_t first, std::uint32_t size) {
        if (size == 0) return;
        if (const auto after = by_first_.find(first + size); after != by_first_.end()) {
            size += after->second;
            erase(after);
        }
        if (auto before = by_first_.lower_bound(first); before != by_first_.begin()) {
            --before;
            if (before->first + before->second == first) {
                first = before->first;
                size += before->second;
                erase(before);
            }
        }
        insert(first, size);
    }

private:
    void insert(std::uint32_t first, std::uint32_t size) {
        by_first_.emplace(first, size);
        by_size_.emplace(size, first);
    }

    void erase(std::map<std::uint32_t, std::uint32_t>::iterator run) {
        by_size_.erase({run->second, run->first});
        by_first_.erase(run);
    }

    std::map<std::uint32_t, std::uint32_t> by_first_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> by_size_;
};

}  // namespace sward::gpu
