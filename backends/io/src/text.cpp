#include "text.hpp"

#include <algorithm>
#include <cmath>

#include "sward/detail/numbers.hpp"

namespace sward::io {

std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string utf8 = path.generic_u8string();
    return {utf8.begin(), utf8.end()};
}

std::filesystem::path from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::optional<double> parse_number(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t+"), text.size()));
    return sward::detail::take_number(text);
}

std::string to_hex(std::uint64_t value) {
    std::string digits;
    for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[value >> shift & 15];
    return digits;
}

std::string_view truncated(std::string_view text, std::size_t most_bytes) {
    if (text.size() <= most_bytes) return text;
    std::size_t end = most_bytes;
    while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
    return text.substr(0, end);
}

double to_hundredths(double value) { return std::round(value * 100) / 100 + 0.0; }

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
    const std::string_view start = truncated(text, 80);
    return in_quotes(start) + (start.size() < text.size() ? "..." : "");
}

}  // namespace sward::io
