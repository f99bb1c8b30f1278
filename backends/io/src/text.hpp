#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "sward/detail/names.hpp"

// Everything here ignores the locale, so that files and messages are the same on every machine.
namespace sward::io {

using sward::detail::advice_on;
using sward::detail::british;
using sward::detail::lower_case;

std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path from_utf8(std::string_view text);
std::optional<double> parse_number(std::string_view text);
/// Sixteen digits.
std::string to_hex(std::uint64_t value);
/// At most so many of its first bytes, and never a part of a UTF-8 character.
std::string_view truncated(std::string_view text, std::size_t most_bytes);
/// For a message: rounded to two decimals, and never -0.
double to_hundredths(double value);
/// As a string of TOML and of JSON, which escape alike.
std::string in_quotes(std::string_view text);
/// The same for a message, which has no room for more than its start.
std::string excerpt(std::string_view text);

template <class Part>
void append(std::string& out, const Part& part) {
    if constexpr (std::same_as<Part, std::filesystem::path>) {
        out += to_utf8(part);
    } else if constexpr (std::is_floating_point_v<Part>) {
        // The shortest digits that read back exactly; with an exponent only where that is easier on the eye.
        char digits[64];
        const bool plain = part == 0 || (part * part > Part(1e-10) && part * part < Part(1e24));
        const auto style = plain ? std::chars_format::fixed : std::chars_format::general;
        out.append(digits, std::to_chars(digits, digits + sizeof digits, part, style).ptr);
    } else if constexpr (std::is_integral_v<Part> && !std::same_as<Part, char>) {
        out += std::to_string(part);
    } else {
        out += part;
    }
}

/// Joins strings, paths and numbers.
template <class... Parts>
std::string text(const Parts&... parts) {
    std::string out;
    (append(out, parts), ...);
    return out;
}

}  // namespace sward::io
