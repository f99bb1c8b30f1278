#pragma once

#include <string>
#include <string_view>

namespace sward::viewer {

/// As printf.
[[gnu::format(printf, 1, 2)]] std::string formatted(const char* format, ...);

/// Of ASCII letters only.
std::string lower_case(std::string text);

/// A key or a setting as a label: "edge_height" becomes "Edge height".
std::string in_words(std::string_view name);

}  // namespace sward::viewer
