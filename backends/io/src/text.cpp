#include "text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace sward::io {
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

std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string utf8 = path.generic_u8string();
    return {utf8.begin(), utf8.end()};
}

std::filesystem::path from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string lower_case(std::string_view text) {
    std::string out(text);
    for (char& c : out) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return out;
}

std::optional<double> parse_number(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t+"), text.size()));
    double value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) return std::nullopt;
    return value;
}

std::string to_hex(std::uint64_t value) {
    std::string digits;
    for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[value >> shift & 15];
    return digits;
}

std::string in_quotes(std::string_view text) {
    std::string out = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < ' ' || code == 0x7F) {
            out += "\\u" + to_hex(code).substr(12);
        } else {
            if (letter == '"' || letter == '\\') out += '\\';
            out += letter;
        }
    }
    return out + '"';
}

std::string excerpt(std::string_view text) {
    std::size_t end = 80;
    if (text.size() <= end) return in_quotes(text);
    while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not inside a letter.
    return in_quotes(text.substr(0, end)) + "...";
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

}  // namespace sward::io
