#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <vector>

namespace sward::viewer {

/// The wall-clock time that `work` takes.
template <class Work>
double milliseconds_of(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Repeated measurements of one thing.
class Series {
public:
    void add(double value) { values_.insert(std::ranges::upper_bound(values_, value), value); }

    /// By the nearest rank, for a `share` of 0 to 1; 0 when nothing was measured.
    double percentile(double share) const {
        if (values_.empty()) return 0;
        const auto rank = static_cast<std::size_t>(std::ceil(share * static_cast<double>(values_.size())));
        return values_[std::clamp<std::size_t>(rank, 1, values_.size()) - 1];
    }
    double median() const { return percentile(0.5); }
    double mean() const {
        double sum = 0;
        for (const double value : values_) sum += value;
        return values_.empty() ? 0 : sum / static_cast<double>(values_.size());
    }

private:
    std::vector<double> values_;  // sorted
};

}  // namespace sward::viewer
