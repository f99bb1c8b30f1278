#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sward/mesh.hpp"

namespace sward::viewer {

/// The world file that opens when none is named. It has no terrain table, so it stands on the procedural landscape.
[[nodiscard]] std::string_view default_world_text();

[[nodiscard]] std::vector<std::string> builtin_mesh_names();

/// The plant that a world file names as `mesh = "builtin:NAME"`, or null if there is none of that name.
[[nodiscard]] std::shared_ptr<const Mesh> builtin_mesh(std::string_view name);

}  // namespace sward::viewer
