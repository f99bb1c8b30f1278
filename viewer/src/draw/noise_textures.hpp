#pragma once

#include "draw/gl_objects.hpp"

namespace sward::viewer {

/// Four tiling fields of fractal noise around 0.5. Red is the smoothest and alpha the roughest.
[[nodiscard]] Texture make_noise_texture(const Gl& gl);

/// What lies on the ground, tiling. Red is how near the top of the thatch a straw is, green how dry it is, blue the
/// height of a pebble and alpha its shade.
[[nodiscard]] Texture make_litter_texture(const Gl& gl);

/// What lies between the blades, for a near view. terrain_fragment.glsl lists its channels.
[[nodiscard]] Texture make_thatch_texture(const Gl& gl);

/// A tiling volume of the distance to the nearest of some scattered points, which carves clouds into billows.
[[nodiscard]] Texture make_billow_texture(const Gl& gl);

}  // namespace sward::viewer
