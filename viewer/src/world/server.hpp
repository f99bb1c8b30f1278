// A world as a game's server holds it: ground, exclusions, looks and condition, and nothing drawn.
#pragma once

#include <sward/io/description.hpp>
#include <sward/system.hpp>

#include "world/ground.hpp"

namespace sward::viewer {

bool same_look(const Look& a, const Look& b);
/// Passes over the looks that are as they were `before`.
Status set_canopy_looks(const io::WorldDescription& description, System& system,
                        std::span<const io::Appearance> before = {});

/// With the chunks that an area touches, and the marks that come near it.
Result<System> serve(const io::WorldDescription& description, const Ground& ground, const Shape& resident);

}  // namespace sward::viewer
