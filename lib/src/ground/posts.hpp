#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "ground/interpolation.hpp"
#include "ground/lattice.hpp"
#include "sward/heightfield.hpp"

namespace sward::detail {

template <class T>
const T& sample_at(const Samples<T>& samples, std::int32_t i, std::int32_t j) {
    return samples
        .values[static_cast<std::size_t>(i) * samples.stride + static_cast<std::size_t>(j) * samples.row_stride];
}

inline constexpr Range no_heights{HUGE_VAL, -HUGE_VAL};

struct Layer {
    LayerId id{};
    Lattice x;
    Lattice z;
    Samples<std::uint8_t> weights;

    std::int32_t clamp_x(std::int32_t i) const { return std::clamp(i, 0, static_cast<std::int32_t>(x.samples) - 1); }
    std::int32_t clamp_z(std::int32_t j) const { return std::clamp(j, 0, static_cast<std::int32_t>(z.samples) - 1); }
    /// The outermost texels extend for ever.
    std::int32_t texel(std::int32_t i, std::int32_t j) const { return sample_at(weights, clamp_x(i), clamp_z(j)); }
    Corners corners(std::int32_t i, std::int32_t j) const {
        return {texel(i, j), texel(i + 1, j), texel(i, j + 1), texel(i + 1, j + 1)};
    }
};

/// A checked heightfield, with every row stride filled in.
struct Posts {
    /// In quads. A usual cell is whole squares, so that the tick reads none of a new chunk's posts.
    static constexpr std::int32_t summary_side = 16;

    /// The finite heights of up to 16 x 16 squares. Revisions share the sheets that an edit leaves alone.
    struct Sheet {
        Range all;
        std::vector<Range> squares;  // row by row
    };

    HeightfieldDesc desc;
    Lattice x;
    Lattice z;
    std::vector<Layer> layers;
    std::vector<std::shared_ptr<const Sheet>> summary;  // row by row

    Window all() const {
        return {{0, static_cast<std::int32_t>(desc.posts.x)}, {0, static_cast<std::int32_t>(desc.posts.z)}};
    }
    double metres(double value) const { return value * desc.height_scale + desc.height_offset; }
    double height(std::int32_t i, std::int32_t j) const {
        return std::visit([&](const auto& heights) { return metres(sample_at(heights, i, j)); }, desc.heights);
    }
    bool marked_as_hole(std::int32_t i, std::int32_t j) const {
        return !desc.holes.values.empty() && sample_at(desc.holes, i, j) != 0;
    }
    /// The heights around a quad; nothing for a hole.
    std::optional<std::array<double, 4>> quad(std::int32_t i, std::int32_t j) const;
    const Layer* find(LayerId id) const;

    /// The posts of the quads that a rectangle overlaps.
    Window posts_under(const Rect& rect) const;
    Range height_range(const Window& posts) const;
    /// Brings the summary up to date around some posts.
    void summarise(const Window& posts);
};

/// Where a cell lies among a chunk's posts.
struct Footprint {
    CellAxis x;
    CellAxis z;
    Window steps;  // those that this chunk owns
    Window posts;  // those that they sample

    static Footprint of(const Posts& posts, const Grid& grid, Cell cell);
};

/// Where a cell lies among a layer's texels.
struct LayerFootprint {
    const Layer* layer = nullptr;
    CellAxis x;
    CellAxis z;

    static LayerFootprint of(const Layer& layer, const Grid& grid, Cell cell);

    std::int32_t weight_at(std::int32_t step_x, std::int32_t step_z) const {
        return weight_between(layer->corners(x.index_at(step_x), z.index_at(step_z)), x.axis.at(step_x),
                              z.axis.at(step_z));
    }
    /// The texels that count towards the weight at some steps.
    Window texels_under(const Window& steps) const;
};

}  // namespace sward::detail
