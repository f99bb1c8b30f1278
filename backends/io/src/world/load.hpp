// Reading the files that a description names.
#pragma once

#include "folder_lock.hpp"
#include "sward/io/world.hpp"

namespace sward::io {

enum class Scale : std::uint8_t {
    as_described,
    assumed,  ///< The description gets the spacing, height and origin that suit its heightmap.
};

/// `lock` has kept saves away since the world file was read. It is released once the edits have been.
World load_description(WorldDescription description, const WorldOptions& options, Scale scale = Scale::as_described,
                       FolderLock* lock = nullptr);
/// Only its plants and its marks. The terrain that comes back is empty.
World load_without_ground(WorldDescription description, const WorldOptions& options);

/// Gives each look its mesh or its blade texture.
void load_plants(World& world, const WorldOptions& options);
// These two give images their pixels. One without a region covers the terrain, which must have been read.
void load_mark_images(World& world);
void load_ground_images(World& world);

}  // namespace sward::io
