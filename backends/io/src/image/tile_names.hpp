#pragma once

#include <filesystem>
#include <map>

#include "sward/io/edits.hpp"

namespace sward::io {

/// The files of the tiled set that `path` is one of, by the x and the y in their names: NAME_x0_y0, NAME_Y00_X01,
/// NAME-x1y2. Empty if its name has none.
std::map<TileKey, std::filesystem::path> find_tiles(const std::filesystem::path& path);

}  // namespace sward::io
