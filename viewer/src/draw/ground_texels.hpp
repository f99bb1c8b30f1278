// What the ground maps hold of a rectangle of posts. No GL here.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "draw/clipmap.hpp"
#include "sward/canopy.hpp"

namespace sward::viewer {

/// One value for each post of a rectangle, in rows along +z, as the ground maps store it.
struct GroundTexels {
    std::vector<float> heights;  ///< `no_height` where the ground's isn't finite.
    std::vector<std::uint8_t> holes;
    /// The far map: the square root of the grass's linear colour, and its thickness.
    std::vector<std::array<std::uint8_t, 4>> cover;
};

/// Without a canopy the ground is bare. Safe on several threads at once.
[[nodiscard]] GroundTexels ground_texels(const GroundSource& ground, const Canopy* canopy, const Clipmap& clipmap,
                                         int level, const PostRect& posts);

}  // namespace sward::viewer
