#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "scatter/tile_face.hpp"

namespace sward::detail {

/// For each rectangle of a grid over a cell, row by row, the faces that may reach into it, in their own order.
struct FaceBins {
    std::vector<std::uint32_t> starts;  // in `entries`; one more than there are bins
    std::vector<std::uint32_t> entries;

    /// The edges are in steps, and rise; each has one more than there are bins along its axis. Nothing if some bin
    /// would hold more than `most`.
    static std::optional<FaceBins> of(std::span<const TileFace> faces, std::span<const std::int32_t> x_edges,
                                      std::span<const std::int32_t> z_edges, std::uint32_t most = UINT32_MAX);

    std::span<const std::uint32_t> in(std::size_t bin) const {
        return std::span(entries).subspan(starts[bin], starts[bin + 1] - starts[bin]);
    }
};

/// The words that let a shader find the faces at a step. Nothing where they crowd so that its loop would be too long.
std::optional<std::vector<std::uint32_t>> bin_words(std::span<const TileFace> faces, const Window& steps);

}  // namespace sward::detail
