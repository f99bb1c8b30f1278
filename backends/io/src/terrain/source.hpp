#pragma once

#include <variant>
#include <vector>

#include "sward/io/terrain.hpp"
#include "terrain/heightmap.hpp"
#include "terrain/rules.hpp"

namespace sward::io::detail {

/// Its place among the procedural ground's layers.
struct SuppliedIndex {
    std::size_t value = 0;
};

/// A plane holds 8-bit weights, on the lattice that the layout gives. The others are on the posts.
using LayerSource = std::variant<SuppliedIndex, Rules, Plane>;

struct TerrainSource {
    TerrainLayout layout;
    std::uint64_t seed = 0;
    std::optional<Heightmap> heightmap;  ///< Without one, the ground is `procedural`.
    ProceduralGround procedural;
    std::vector<LayerSource> layers;
};

}  // namespace sward::io::detail
