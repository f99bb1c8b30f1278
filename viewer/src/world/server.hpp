// A world as a game's server holds it: ground, exclusions and looks, and nothing drawn.
#pragma once

#include <sward/io/description.hpp>
#include <sward/system.hpp>

#include "world/ground.hpp"

namespace sward::viewer {

/// With the chunks that an area touches.
Result<System> serve(const io::WorldDescription& description, const Ground& ground, const Shape& resident);

}  // namespace sward::viewer
