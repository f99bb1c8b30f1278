// Small heightmaps whose every post is known.
#pragma once

#include <cmath>

#include "io/world_test.hpp"

namespace sward::test::ramps {

// Neither side is a multiple of a tile, a strip or an interlace block.
inline constexpr std::uint32_t width = 37;
inline constexpr std::uint32_t height = 21;

inline double ramp16(double x, double y) { return 1000 + 613 * x + 97 * y; }
inline double ramp8(double x, double y) { return 5 * x + 3 * y; }
inline double metres(double x, double y) { return 1.5 * x - 2.25 * y; }
inline double whole_metres(double x, double y) { return 3 * x - 5 * y; }

using Value = std::function<double(double, double)>;

inline Pixels image(const Value& value, int channels = 1) { return grey_pixels(width, height, value, channels); }

inline testing::AssertionResult has_heights(const io::World& world, const Value& value, Size2 size = {width, height}) {
    if (world.terrain.layout().posts.size != size) return testing::AssertionFailure() << "another size";
    const io::Posts posts = posts_of(world);
    for (std::uint32_t y = 0; y < size.z; ++y) {
        for (std::uint32_t x = 0; x < size.x; ++x) {
            const float found = posts.heights[y * size.x + x];
            if (std::abs(found - value(x, y)) < 1e-3) continue;
            return testing::AssertionFailure()
                   << "post " << x << ", " << y << " is " << found << ", not " << value(x, y);
        }
    }
    return posts.holes.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << "it has holes";
}

/// With these, a unit of a 16-bit file is a quarter of a metre, and one of an 8-bit file a metre.
inline const std::string quarters = "height = [0, 16383.75]\n";
inline const std::string units = "height = [0, 255]\n";
inline double ramp16_quarters(double x, double y) { return ramp16(x, y) / 4; }

// GeoTIFF's keys.
inline constexpr std::uint16_t model_type = 1024;
inline constexpr std::uint16_t projection = 3072;
inline constexpr std::uint16_t linear_unit = 3076;
inline constexpr std::uint16_t vertical_unit = 4099;
inline constexpr std::uint16_t vertical_crs = 4096;

}  // namespace sward::test::ramps
