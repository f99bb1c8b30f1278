// How a plant's leaves are spread over its height, on average.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "sward/grass.hpp"
#include "sward/look.hpp"
#include "sward/season.hpp"

namespace sward::detail {

/// Square metres of leaf, as seen from straight above and, on average, from the side.
struct LeafArea {
    float plan = 0;
    float side = 0;
};

/// A level slice of a plant.
struct Slice {
    float low = 0;
    float high = 0;
    LeafArea area;
    float radius = 0;  // of a mesh: how far its leaves are from its axis, on average
};

/// A plant's petals and down.
struct Bloom {
    Rgb colour;
    float area = 0;  // square metres that it shows, on average over all sides, at scale 1
};

/// What the canopy keeps of a look.
struct PlantForm {
    static PlantForm of(const Look& look);
    /// From one that `of` made, whose colours are only a mesh's own. This one's are as they are drawn.
    PlantForm in(const Season& season) const;

    Look look;                  // without its mesh
    std::vector<Slice> slices;  // of the mesh at scale 1; none for blades
    Rgb colour;                 // of a field of them from afar, but for their blooms
    Rgb stubble_colour;         // and of their lower parts
    Rgb drying;                 // what a field of blades gains in colour from none dry to all dry
    Bloom bloom;
};

/// The mean plant of a variety, over its scales and its own draws, where its clump and the paint leave its size alone.
class Foliage {
public:
    Foliage(const PlantForm& form, Range scale);

    /// The height of the tallest.
    float top() const { return top_; }
    /// The middle heights of the shortest quarter, the next, and so on.
    const std::array<float, 4>& heights() const { return heights_; }
    float mean_height() const { return (heights_[0] + heights_[1] + heights_[2] + heights_[3]) / 4; }
    /// How far from the root the upper leaves hang.
    float overhang() const { return overhang_; }
    /// What counts as covering the ground, of the leaves above a height of 0 or more. Upright blades and cards cover
    /// none from above, so their sides count.
    float cover_above(float height) const {
        const float place = std::min(height * bins_per_metre_, float{bins});
        const int bin = static_cast<int>(place);
        return cover_[bin] + (cover_[bin + 1] - cover_[bin]) * (place - static_cast<float>(bin));
    }

    /// About that of one side of all its leaves.
    float area() const { return above_[0].plan + above_[0].side; }
    /// For a height of 0 or more.
    LeafArea above(float height) const {
        const float place = std::min(height * bins_per_metre_, float{bins});
        const int bin = std::min(static_cast<int>(place), bins - 1);
        const float t = place - static_cast<float>(bin);
        const LeafArea& a = above_[bin];
        const LeafArea& b = above_[bin + 1];
        return {a.plan + (b.plan - a.plan) * t, a.side + (b.side - a.side) * t};
    }

private:
    static constexpr int bins = 32;

    float top_ = 0;
    float bins_per_metre_ = 0;
    float overhang_ = 0;
    std::array<float, 4> heights_{};
    std::array<LeafArea, bins + 1> above_{};
    std::array<float, bins + 2> cover_{};
};

}  // namespace sward::detail
