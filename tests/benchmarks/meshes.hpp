#pragma once

#include <memory>

#include "sward/surface.hpp"

namespace sward::benchmarks {

/// The same painted, rolling ground, 64 m a side, in three forms.
struct MeshGrounds {
    std::shared_ptr<const Surface> heightfield;
    std::shared_ptr<const Surface> mesh;
    /// As a host would write it for any triangles: a grid of bins, and a barycentric test.
    std::shared_ptr<const Surface> by_hand;

    static constexpr double side = 64;
    static MeshGrounds of(int quads_per_side);
};

}  // namespace sward::benchmarks
