#pragma once

#include <string_view>

namespace sward::viewer {

/// The world file that opens when none is named. It has no terrain table, so it stands on the procedural landscape.
[[nodiscard]] std::string_view default_world_text();

}  // namespace sward::viewer
