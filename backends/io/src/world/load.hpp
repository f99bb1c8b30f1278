#pragma once

#include "sward/io/world.hpp"

namespace sward::io {

/// Reads a world file and its plants. The terrain that comes back is empty, and none of its files is opened.
World open_without_ground(const std::filesystem::path& path, const WorldOptions& options);

/// Reads the heightmap, and fills in the spacing, height and origin that it would get with no world file.
TerrainDescription with_assumed_scale(TerrainDescription terrain);

}  // namespace sward::io
