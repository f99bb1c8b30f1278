// The ground and the grass on which scatter is timed.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <sward/heightfield.hpp>
#include <sward/patch.hpp>

namespace sward::viewer {

double yardstick_height(double x, double z);
std::uint8_t yardstick_weight(double x, double z);

struct YardstickLayout {
    std::uint32_t chunks_per_side = 1;
    std::uint32_t quads_per_chunk = 512;
    double spacing = 1;
    std::uint32_t texels_per_quad = 1;
};

/// Nothing lines up: cell edges lie neither on posts nor on chunk edges, and the weights have a grid of their own.
inline constexpr YardstickLayout awkward_layout{6, 127, 0.7, 2};

struct Yardstick {
    Grid grid;
    GrassType type;
    Placement placement;
    std::vector<std::shared_ptr<const Heightfield>> chunks;
    double candidates = 0;

    static Result<Yardstick> create(const YardstickLayout& layout = {});

    template <class Visitor>
    void for_each_cell(Visitor visit) const {
        for (const auto& chunk : chunks) {
            const CellRange cells = cells_in(grid, chunk->bounds());
            for (Cell cell = cells.min; cell.z < cells.max.z; ++cell.z) {
                for (cell.x = cells.min.x; cell.x < cells.max.x; ++cell.x) visit(*chunk, cell);
            }
        }
    }

    /// Builds and drops every patch, and returns how many instances they held.
    std::uint64_t build_all(const PatchOptions& options) const;
};

}  // namespace sward::viewer
