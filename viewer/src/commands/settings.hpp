#pragma once

#include <sward/result.hpp>

#include "world/assignment.hpp"

namespace sward::viewer {

/// Prints every setting with its value, range and help.
Status run_settings(const Assignments& assignments);

}  // namespace sward::viewer
