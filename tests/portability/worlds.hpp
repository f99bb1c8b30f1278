#pragma once

#include <vector>

#include "support/golden.hpp"

/// The worlds are computed, so this has a file of its own, in which a host's flags don't change the arithmetic.
std::vector<sward::testing::GoldenWorld> make_worlds();
