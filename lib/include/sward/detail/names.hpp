// For Sward's own libraries: names as a person types them, in any locale.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sward/api.hpp"

namespace sward::detail {

/// Only A to Z change.
SWARD_API std::string lower_case(std::string_view text);

/// The candidate that takes the fewest keystrokes to reach from `word`; empty if there are none.
SWARD_API std::string_view nearest_name(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace sward::detail
