#pragma once

#include <cstdlib>

namespace compat {

/// The exit status of a host that finds no driver: it is skipped, except in CI.
inline int no_driver() { return std::getenv("CI") != nullptr ? 1 : 77; }

}  // namespace compat
