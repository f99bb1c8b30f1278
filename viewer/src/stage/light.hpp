// The light is part of the world, and also a few of the drawing settings. These go between the two.
#pragma once

#include <sward/io/scenery.hpp>

#include "stage/settings.hpp"

namespace sward::viewer {

[[nodiscard]] io::Light light_of(const DrawSettings& settings);
[[nodiscard]] ViewerSettings with_light(ViewerSettings settings, const io::Light& light);

}  // namespace sward::viewer
