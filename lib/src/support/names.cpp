#include "sward/detail/names.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace sward::detail {
namespace {

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string out(text);
    for (char& c : out) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return out;
}

std::string_view nearest_name(std::string_view word, std::span<const std::string_view> candidates) {
    constexpr std::size_t longest_compared = 64;
    const std::string typed = lower_case(word.substr(0, longest_compared));
    std::string_view best;
    std::size_t best_cost = SIZE_MAX;
    for (const std::string_view candidate : candidates) {
        const std::string name = lower_case(candidate.substr(0, longest_compared));
        std::size_t cost = 2 * edit_distance(typed, name);
        // "slope" is nearer to "max_slope" than to "scale", whatever the keystrokes say.
        const bool part = name.find(typed) != std::string::npos || typed.find(name) != std::string::npos;
        if (part && std::min(typed.size(), name.size()) >= 4) cost = std::min(cost, std::size_t{3});
        if (cost < best_cost) {
            best = candidate;
            best_cost = cost;
        }
    }
    return best;
}

}  // namespace sward::detail
