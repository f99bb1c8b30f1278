#pragma once

#include <filesystem>

#include <sward/io/world.hpp>

namespace sward::viewer {

/// Gives world files the procedural landscape and the built-in plants.
io::WorldOptions world_options();

/// Opens a world file or a bare heightmap, or the default world if the path is empty.
Result<io::World> open_world_or_default(const std::filesystem::path& path);

/// Logs what was assumed while it was opened.
void log_notes(const io::World& world);

}  // namespace sward::viewer
