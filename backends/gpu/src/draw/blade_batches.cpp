#include "draw/blade_batches.hpp"

#include "support/layout.hpp"

namespace sward::gpu {

std::vector<std::uint16_t> blade_batches() {
    std::vector<std::uint16_t> indices;
    for (std::uint32_t level = layout::first_close_level; level < layout::blade_levels; ++level) {
        for (std::uint32_t blade = 0; blade < layout::blades_per_batch; ++blade) {
            // A strip, as separate triangles. Their winding plays no part.
            for (std::uint32_t corner = 0; corner < layout::blade_indices(level); ++corner) {
                indices.push_back(static_cast<std::uint16_t>(blade << 8 | (corner / 3 + corner % 3)));
            }
        }
    }
    return indices;
}

}  // namespace sward::gpu
