#pragma once

#include "sward/detail/errors.hpp"  // IWYU pragma: export
