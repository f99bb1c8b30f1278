// What the ground maps hold of a rectangle of posts. No GL here.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "draw/clipmap.hpp"
#include "sward/canopy.hpp"

namespace sward::viewer {

/// One value for each post of a rectangle, in rows along +z, as the ground maps store it.
struct GroundTexels {
    std::vector<float> heights;  ///< `no_height` where the ground's isn't finite.
    std::vector<std::uint8_t> holes;
    /// One `slice` after the other. Levels between the posts have nothing else.
    std::vector<std::array<std::uint8_t, 4>> cover;
};

/// Without a canopy the ground is bare. `painted` are the layers that have colours, from the bottom up. Safe on several
/// threads at once.
[[nodiscard]] GroundTexels ground_texels(const GroundSource& ground, const Canopy* canopy, const Clipmap& clipmap,
                                         int level, const PostRect& posts, std::span<const LayerId> painted = {});

/// With so many painted layers.
[[nodiscard]] int cover_slices(std::size_t painted);

}  // namespace sward::viewer
