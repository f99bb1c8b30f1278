// A save's terrain edits are in a file beside the world file. It is named WORLD.HASH.edits, by its content, so a new
// one never takes the place of one that is in use.
#pragma once

#include <filesystem>
#include <string_view>

namespace sward::io {

/// Where the side file with these bytes goes.
std::filesystem::path side_file_path(const std::filesystem::path& world, std::string_view bytes);
/// Does nothing if the file holds them already.
void write_side_file(const std::filesystem::path& path, std::string_view bytes);
/// Removes the side files of the world file at `world` that nothing beside it names: those of earlier saves, and of
/// saves that were cut short. The caller holds the folder's lock.
void remove_unused_side_files(const std::filesystem::path& world);

}  // namespace sward::io
