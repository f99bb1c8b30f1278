#pragma once

#include "sward/gpu/frame.hpp"
#include "sward/result.hpp"

namespace sward::gpu {

Status validate_frame(const Frame& frame);

}  // namespace sward::gpu
