#pragma once

#include <string>

namespace sward::viewer {

/// As printf.
[[gnu::format(printf, 1, 2)]] std::string formatted(const char* format, ...);

}  // namespace sward::viewer
