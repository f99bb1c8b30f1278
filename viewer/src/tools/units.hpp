#pragma once

#include <string_view>

namespace sward::viewer {

/// The symbol of the unit that a field's name or help speaks of. It is empty for a share or a count.
const char* unit_of(std::string_view name, std::string_view help);

}  // namespace sward::viewer
