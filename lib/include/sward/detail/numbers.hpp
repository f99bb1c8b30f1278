// For Sward's own libraries, in place of std::from_chars for a double, which libc++ lacks before version 20.
#pragma once

#include <optional>
#include <string_view>

#include "sward/api.hpp"

namespace sward::detail {

/// Takes a decimal number, "inf", "infinity" or "nan" off the front of a text, in any locale. Nothing, with the text
/// left as it was, if there is none or it is too large for a double.
SWARD_API std::optional<double> take_number(std::string_view& text);

}  // namespace sward::detail
