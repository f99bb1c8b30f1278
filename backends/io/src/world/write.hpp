#pragma once

#include "sward/io/description.hpp"
#include "world/comments.hpp"

namespace sward::io {

void check_world_name(const std::filesystem::path& path);

/// `file` as a TOML string for the world file at `world`: relative, unless the two have only the root in common.
std::string spell_path(const std::filesystem::path& world, const std::filesystem::path& file);

/// The text of a world file at `world.path`. A key at its default is left out, unless `comments` shows that it was
/// there.
std::string write_description(const WorldDescription& world, const Comments& comments);

}  // namespace sward::io
