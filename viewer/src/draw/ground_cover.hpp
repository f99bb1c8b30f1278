// What the ground looks like from afar, worked out from what grows on it. No GL here.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "draw/clipmap.hpp"
#include "draw/frame_renderer.hpp"
#include "sward/exclusion.hpp"
#include "sward/grass.hpp"

namespace sward::viewer {

/// One value for each post of a rectangle, in rows along +z, as the ground maps store it.
struct GroundTexels {
    std::vector<float> heights;  ///< `no_height` where the ground's isn't finite.
    std::vector<std::uint8_t> holes;
    /// The square root of the grass's linear colour, and the share of the ground that it hides.
    std::vector<std::array<std::uint8_t, 4>> cover;
};

/// Follows placement's rules in the large: layers, weight windows, slopes, altitudes and exclusions.
class GroundCover {
public:
    GroundCover() = default;
    GroundCover(std::span<const GrassType> types, const LookOf& look_of);

    void set_exclusions(std::span<const Exclusion> exclusions);

    /// The end cull distance of the variety that shows most, or infinity.
    [[nodiscard]] double grass_distance(int quality) const;

    /// Safe on several threads at once.
    [[nodiscard]] GroundTexels texels(const GroundSource& ground, const Clipmap& clipmap, int level,
                                      const PostRect& posts) const;

private:
    struct Canopy {
        Rgb colour;
        float leaf_area = 0.0F;   ///< Square metres on each of ground, at full weight.
        float prominence = 0.0F;  ///< Tall plants hide short ones.
        Range slope_cosine;
        Range altitude;
    };
    struct Type {
        GrassType rules;
        std::vector<Canopy> canopies;
        std::vector<Area> exclusions;
    };
    struct Mixture;

    static float growth(const GrassType& rules, const GroundPosts& posts, std::size_t index);

    std::vector<Type> types_;
    PerQuality<Cull> cull_ = Cull{0.0, 1.0};
    Rgb usual_colour_;  ///< For bare ground, so that filtering next to it brings in no black.
};

}  // namespace sward::viewer
