#pragma once

#include <span>

#include "store/patch_store.hpp"
#include "sward/gpu/frame.hpp"
#include "sward/result.hpp"

namespace sward::gpu {

/// All but its grounds.
Status validate_frame(const Frame& frame);

/// For the store's next update. A refusal moves none of them.
Status place_grounds(std::span<const GroundFrame> grounds, PatchStore& store);

}  // namespace sward::gpu
