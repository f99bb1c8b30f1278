#pragma once

#include <sward/io/description.hpp>

#include "world/camera.hpp"
#include "world/ground.hpp"

namespace sward::viewer {

/// At eye height over thick grass near the middle of the world, and facing more of it. It depends on the world alone,
/// not on settings. Where no grass can be found it stands at the middle.
Camera start_camera(const io::WorldDescription& world, const Ground& ground);

}  // namespace sward::viewer
