#pragma once

#include <optional>
#include <string>

#include "input.hpp"

namespace sward::io {

/// What a file in a format that Sward doesn't read is, and what to do about it. None if it is nothing known.
std::optional<std::string> describe_foreign_file(Input& input);

}  // namespace sward::io
