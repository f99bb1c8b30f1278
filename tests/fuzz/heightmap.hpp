#pragma once

#include "fuzz.hpp"
#include "terrain/corrections.hpp"
#include "terrain/heightmap.hpp"

namespace sward::test {

/// Reads a file as a heightmap and as a weight map, if its header is sound. Returns whether that was.
inline bool read_as_ground(io::Input& input, io::TerrainDescription terrain) {
    const std::string extension = io::extension_of(terrain.heightmap);
    io::ImageHeader header;
    if (!accepts([&] { header = io::inspect_image(input, extension, terrain.image); })) return false;
    // A few bytes can be a valid image of gigabytes, which would only be slow.
    if (std::uint64_t{header.width} * header.height > 100'000) return false;

    accepts([&] {
        io::Heightmap map = io::read_heightmap(input, terrain);
        insist(map.plane.header.width == header.width && map.plane.header.height == header.height,
               "the header tells the size");
        io::corrections_of(map, terrain);
        io::assume_scale(map, terrain);
        // So would dividing a coarse survey into thousands of posts.
        if (map.extent().x * map.extent().z > 1e11) return;
        io::apply_scale(map, terrain);
        insist(map.heights().min <= map.heights().max, "the heights have a range");
    });
    std::vector options(2, terrain.image);
    options[0].channel = io::Channel::b;
    options[0].flip_rows = true;
    accepts([&] { io::read_weight_planes(input, extension, options); });
    return true;
}

}  // namespace sward::test
