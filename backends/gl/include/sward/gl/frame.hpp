// What the host tells the backend each frame.
#pragma once

#include "sward/gl/camera.hpp"  // IWYU pragma: export
#include "sward/gpu/frame.hpp"  // IWYU pragma: export
