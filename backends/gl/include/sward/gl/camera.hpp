#pragma once

#include "sward/gpu/camera.hpp"  // IWYU pragma: export
#include "sward/result.hpp"      // IWYU pragma: export
