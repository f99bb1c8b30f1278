#include "sward/detail/names.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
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

/// None if `typed` is too unlike `name` to be a slip for it.
std::optional<std::size_t> cost_of_slip(std::string_view typed, std::string_view name) {
    // A shared "grass." or "builtin:" makes two names no more alike.
    if (const std::size_t prefix = name.find_last_of(".:") + 1; typed.starts_with(name.substr(0, prefix))) {
        typed.remove_prefix(prefix);
        name.remove_prefix(prefix);
    }
    const std::size_t keystrokes = edit_distance(typed, name);
    // "slope" is nearer to "max_slope" than to "scale", whatever the keystrokes say.
    const bool part = name.find(typed) != std::string_view::npos || typed.find(name) != std::string_view::npos;
    if (part && std::min(typed.size(), name.size()) >= 4) return std::min<std::size_t>(2 * keystrokes, 3);
    if (keystrokes > std::clamp<std::size_t>(typed.size() / 3, 1, 3)) return std::nullopt;
    return 2 * keystrokes;
}

/// Quoted, with commas between all but the last two. A name from a file may hold a line break, and a message may not.
std::string in_a_row(std::span<const std::string_view> names, std::string_view last_joint) {
    std::string out;
    for (std::size_t n = 0; n < names.size(); ++n) {
        if (n > 0) out += n + 1 < names.size() ? ", " : last_joint;
        out += '"';
        for (const char letter : names[n]) out += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
        out += '"';
    }
    return out;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string out(text);
    for (char& c : out) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return out;
}

std::string british(std::string_view name) {
    constexpr std::pair<std::string_view, std::string_view> spellings[] = {
        {"color", "colour"}, {"center", "centre"}, {"stylized", "stylised"}};
    std::string out(name);
    for (const auto& [from, to] : spellings) {
        if (const std::size_t at = out.find(from); at != std::string::npos) out.replace(at, from.size(), to);
    }
    return out;
}

std::vector<std::string_view> close_names(std::string_view word, std::span<const std::string_view> candidates) {
    constexpr std::size_t longest_compared = 64;
    const std::string typed = british(lower_case(word.substr(0, longest_compared)));
    std::vector<std::string_view> best;
    std::size_t best_cost = SIZE_MAX;
    for (const std::string_view candidate : candidates) {
        const auto cost = cost_of_slip(typed, british(lower_case(candidate.substr(0, longest_compared))));
        if (!cost || *cost > best_cost) continue;
        if (*cost < best_cost) best.clear();
        best.push_back(candidate);
        best_cost = *cost;
    }
    return best;
}

std::string advice_on(std::string_view word, std::span<const std::string_view> candidates) {
    if (candidates.empty()) return "there are none";
    const std::vector<std::string_view> close = close_names(word, candidates);
    return close.empty() ? "the valid ones are " + in_a_row(candidates, " and ")
                         : "did you mean " + in_a_row(close, " or ") + '?';
}

}  // namespace sward::detail
