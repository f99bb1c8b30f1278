#pragma once

#include "terrain/heightmap.hpp"

namespace sward::io {

/// How the ground differs from what the file's first reading gave under the same keys; empty if it doesn't. Takes the
/// heightmap before its scale is applied.
std::string corrections_of(const Heightmap& map, const TerrainDescription& terrain);

}  // namespace sward::io
