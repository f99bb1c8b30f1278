#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "ground/interpolation.hpp"
#include "ground/lattice.hpp"
#include "ground/layer.hpp"
#include "sward/heightfield.hpp"

namespace sward::detail {

inline constexpr Range no_heights{HUGE_VAL, -HUGE_VAL};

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
    std::variant<SampleView<float>, SampleView<std::uint16_t>> heights;
    SampleView<std::uint8_t> holes;
    std::vector<Layer> layers;
    std::vector<std::shared_ptr<const Sheet>> summary;  // row by row

    Window all() const {
        return {{0, static_cast<std::int32_t>(desc.posts.x)}, {0, static_cast<std::int32_t>(desc.posts.z)}};
    }
    double metres(double value) const { return value * desc.height_scale + desc.height_offset; }
    double height(std::int32_t i, std::int32_t j) const {
        return std::visit([&](const auto& view) { return metres(sample_at(view, i, j)); }, heights);
    }
    bool marked_as_hole(std::int32_t i, std::int32_t j) const {
        return holes.first != nullptr && sample_at(holes, i, j) != 0;
    }
    /// The heights around a quad; nothing for a hole.
    std::optional<std::array<double, 4>> quad(std::int32_t i, std::int32_t j) const;
    const Layer* find(LayerId id) const { return find_layer(layers, id); }

    /// The posts of the quads that a rectangle overlaps.
    Window posts_under(const Rect& rect) const;
    Range height_range(const Window& posts) const;
    /// Brings the summary up to date around some posts.
    void summarise(const Window& posts);
};

/// Where a cell lies among a chunk's posts.
struct PostsFootprint {
    CellAxis x;
    CellAxis z;
    Window steps;  // those that this chunk owns
    Window posts;  // those that they sample

    static PostsFootprint of(const Posts& posts, const Grid& grid, Cell cell);
};

}  // namespace sward::detail
