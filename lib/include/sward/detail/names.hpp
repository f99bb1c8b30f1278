// For Sward's own libraries: names as a person types them, in any locale.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sward/api.hpp"

namespace sward::detail {

/// Only A to Z change.
SWARD_API std::string lower_case(std::string_view text);

/// With "color", "center" and "stylized" spelt as Sward's names spell them.
SWARD_API std::string british(std::string_view name);

/// The candidates that take the fewest keystrokes to reach from `word`. None, unless it could be a slip for them.
SWARD_API std::vector<std::string_view> close_names(std::string_view word,
                                                    std::span<const std::string_view> candidates);

/// For the end of a message about an unknown name: `did you mean "a"?`, or else all the candidates.
SWARD_API std::string advice_on(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace sward::detail
