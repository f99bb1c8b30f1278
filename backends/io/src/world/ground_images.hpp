#pragma once

#include <functional>

#include "input.hpp"
#include "sward/io/world.hpp"

namespace sward::io {

/// Gives the world's colour map and ground textures their pixels. `terrain` is what it covers, if it has edges.
void load_ground_images(World& world, const std::optional<Rect>& terrain,
                        const std::function<void(const std::filesystem::path&)>& depend_on);

}  // namespace sward::io
