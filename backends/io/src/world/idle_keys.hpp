#pragma once

#include "sward/io/world.hpp"

namespace sward::io {

/// Adds a note for each key of a world file that changes nothing. `world` was loaded from that text.
void note_idle_keys(std::string_view toml, World& world);

}  // namespace sward::io
