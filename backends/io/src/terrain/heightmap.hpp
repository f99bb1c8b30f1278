#pragma once

#include <cmath>

#include "image/plane.hpp"
#include "sward/io/description.hpp"

namespace sward::io {

/// Which samples mean "no data".
struct Voids {
    float tagged = -9999;  ///< The value that the file or the world names; without one, the commonest in surveys.

    bool holds(float sample) const {
        return !(std::abs(sample) < 1e30F) || sample == tagged || sample == -32768 || sample == -32767 ||
               sample == -99999;
    }
};

struct Heightmap {
    Plane plane;
    Voids voids;
    std::uint64_t void_count = 0;
    Range samples;     ///< Without the voids.
    double scale = 1;  ///< metres = offset + scale * sample
    double offset = 0;
    Vec2d spacing{1, 1};

    Range heights() const;
    Vec2d extent() const { return {(plane.header.width - 1) * spacing.x, (plane.header.height - 1) * spacing.z}; }
};

/// Decodes the image and finds its voids and range.
Heightmap read_heightmap(Input& input, const TerrainDescription& terrain);

/// For a heightmap that came without a world file: fills in a likely scale and a centred origin, and says so in the
/// header's notes.
void assume_scale(Heightmap& map, TerrainDescription& terrain);

/// Gives the samples their size in metres, and checks that against the limits.
void apply_scale(Heightmap& map, const TerrainDescription& terrain);

}  // namespace sward::io
