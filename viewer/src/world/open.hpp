#pragma once

#include <filesystem>
#include <string>

#include <sward/io/world.hpp>

namespace sward::viewer {

/// Gives world files the procedural landscape.
io::WorldOptions world_options();

/// Opens a world file or a bare heightmap, or the default world if the path is empty. A `preset` is what
/// grows in the last two.
Result<io::World> open_world_or_default(const std::filesystem::path& path, const std::string& preset = {});

/// Logs what was assumed while it was opened.
void log_notes(const io::World& world);

}  // namespace sward::viewer
