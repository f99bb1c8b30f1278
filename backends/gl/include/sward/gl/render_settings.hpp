#pragma once

#include "sward/gpu/render_settings.hpp"  // IWYU pragma: export
