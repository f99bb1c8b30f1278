#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace sward::viewer {

/// The painted layers of the procedural landscape, in the order in which it fills them.
inline constexpr std::array<std::string_view, 6> landscape_layers = {"meadow",  "wetland", "heath",
                                                                     "poppies", "daisies", "bare"};

/// Posts (x0 + i * step, z0 + j * step), in metres.
struct LandscapeGrid {
    double x0 = 0.0;
    double z0 = 0.0;
    double step = 1.0;
    int count_x = 0;
    int count_z = 0;
};

/// Rows run along +z, and each holds `count_x` posts.
struct LandscapePosts {
    std::vector<float> heights;
    std::array<std::vector<std::uint8_t>, landscape_layers.size()> layers;
};

/// The endless landscape: a pure function of seed and position, safe to call from any thread.
///
/// A post's values depend on its position alone, never on the grid that it was asked for in, and are the same bits on
/// every platform. Saved worlds hold only their edits to it, so it must never change.
class Landscape {
public:
    /// Every height lies between these, in metres.
    static constexpr float lowest = -128.0F;
    static constexpr float highest = 1024.0F;

    explicit Landscape(std::uint64_t seed) : seed_(seed) {}

    [[nodiscard]] LandscapePosts fill(const LandscapeGrid& grid) const;

    /// The height that a post at this position has.
    [[nodiscard]] float height(double x, double z) const;

private:
    std::uint64_t seed_;
};

}  // namespace sward::viewer
