#include <algorithm>

#include "image/plane.hpp"
#include "image/texture.hpp"
#include "sward/io/limits.hpp"
#include "world/load.hpp"
#include "world/report.hpp"
#include "world/scenery_keys.hpp"

namespace sward::io {
namespace {

void note_on_colour_map(World& world, const ColourMap& map) {
    const std::optional<Rect> terrain = terrain_edges(world);
    const auto note = [&](const auto&... parts) { world.notes.push_back(text(map.image.path, ": ", parts...)); };
    if (map.region && terrain && !terrain->overlaps(*map.region)) note("its region is off the terrain");
    if (const std::optional<Rect> rect = map.region ? map.region : terrain) {
        const double stretch = (rect->max.x - rect->min.x) * map.image.pixels->height /
                               ((rect->max.z - rect->min.z) * map.image.pixels->width);
        if (stretch > 1.1 || stretch < 1 / 1.1) note("it has another shape than the ground under it, and is stretched");
    }
    const std::vector<std::uint8_t>& pixels = map.image.pixels->pixels;
    std::size_t alpha = 3;
    while (alpha < pixels.size() && pixels[alpha] == 0) alpha += 4;
    if (alpha >= pixels.size()) note("it is transparent everywhere, so it colours nothing: save it without alpha");
    const auto blends = [](const Appearance& appearance) { return appearance.look.ground_blend > 0; };
    if (const auto& all = world.description.appearances; !all.empty() && std::ranges::none_of(all, blends))
        note("no look has a ground_blend, so the grass keeps its own colour and hides the map");
}

}  // namespace

void load_ground_images(World& world) {
    GroundColours& colours = world.description.ground;
    const std::vector<GroundImage*> images = ground_images(colours);
    std::uint64_t bytes_left = limits::max_ground_texture_bytes;
    for (auto one = images.begin(); one != images.end(); ++one) {
        GroundImage& image = **one;
        const auto same = std::find_if(images.begin(), one, [&](const GroundImage* other) {
            return other->path == image.path && other->image == image.image;
        });
        if (same != one) {
            image.pixels = (*same)->pixels;
            continue;
        }
        // The limit on an image's sides bounds the map.
        const bool is_map = colours.map && &image == &colours.map->image;
        within(image.path, [&] {
            Input input = open_file_of(world, image.path);
            ColourImage read = read_colours(input, image.image, is_map ? UINT64_MAX : bytes_left);
            if (!is_map) bytes_left -= read.texture.pixels.size();
            report_image(world, image.path, image.image, read.header);
            world.findings.push_back(text(image.path, ": ", describe(read.header),
                                          is_map ? ", the ground's colour map" : ", a texture of the ground"));
            image.pixels = std::make_shared<const MeshTexture>(std::move(read.texture));
        });
    }
    if (colours.map) note_on_colour_map(world, *colours.map);
}

}  // namespace sward::io
