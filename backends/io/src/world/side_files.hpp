#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sward/io/description.hpp"

// A side file holds a part of a save that is too large for the world file. It is named WORLD.HASH.EXTENSION, by its
// content, so a new one never takes the place of one that is in use.
namespace sward::io {

struct SideFileKind {
    std::string_view extension;                      ///< With the dot.
    std::filesystem::path WorldDescription::* path;  ///< Where a description names it.
};

inline constexpr SideFileKind edits_side_file{".edits", &WorldDescription::edits_file};
inline constexpr SideFileKind side_file_kinds[] = {edits_side_file};

struct SideFile {
    SideFileKind kind;
    std::string bytes;  ///< Empty: the save has no file of this kind.
};

/// Names each in `world`, beside `file`. A kind that is not among them keeps the name that it has.
void name_side_files(const std::filesystem::path& file, WorldDescription& world, std::span<const SideFile> files);
/// Writes those that aren't on the disk already.
void write_side_files(const WorldDescription& world, std::span<const SideFile> files);

/// Removes the side files of the world file at `world` that nothing beside it names: those of earlier saves, and of
/// saves that were cut short. The caller holds the folder's lock.
void remove_unused_side_files(const std::filesystem::path& world);

}  // namespace sward::io
