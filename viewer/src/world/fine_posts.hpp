// Layers may be painted more finely than the ground has posts: a pitch's lines, a narrow path.
#pragma once

#include "draw/ground_source.hpp"
#include "world/ground.hpp"

namespace sward::viewer {

/// For GroundLayout::fineness.
int fineness_of(const io::TerrainLayout& layout);

/// Heights and layers between the posts of a terrain that has edges, without its holes.
GroundPosts fine_posts(const Ground& ground, const PostWindow& window);

}  // namespace sward::viewer
