#pragma once

#include "sward/io/world.hpp"

namespace sward::io {

/// Reads a world file and its plants. The terrain that comes back is empty, and none of its files is opened.
World open_without_ground(const std::filesystem::path& path, const WorldOptions& options);

}  // namespace sward::io
