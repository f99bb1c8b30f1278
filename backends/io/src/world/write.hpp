#pragma once

#include "sward/io/description.hpp"
#include "world/comments.hpp"

namespace sward::io {

/// The text of a world file at `world.path`. A key at its default is left out, unless `comments` shows that it was
/// there.
std::string write_description(const WorldDescription& world, const Comments& comments);

}  // namespace sward::io
