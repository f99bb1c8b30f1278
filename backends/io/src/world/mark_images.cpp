#include "failure.hpp"
#include "image/plane.hpp"
#include "image/texture.hpp"
#include "world/load.hpp"
#include "world/marks.hpp"
#include "world/report.hpp"

namespace sward::io {
namespace {

struct MarkFile {
    ImageHeader header;
    std::vector<std::uint8_t> bytes;
};

MarkFile read_mark_file(Input& input, MarkKind kind, const ImageOptions& options) {
    if (kind == MarkKind::tint) {
        ColourImage image = read_colours(input, options);
        return {std::move(image.header), std::move(image.texture.pixels)};
    }
    const Plane plane = std::move(read_weight_planes(input, extension_of(input.path()), {&options, 1}).front());
    const std::uint8_t* weights = plane.data<std::uint8_t>();
    return {plane.header, {weights, weights + plane.size()}};
}

void load_mark_image(World& world, MarkKind kind, MarkImage& image) {
    const std::optional<Rect> terrain = terrain_edges(world);
    if (!image.region && !terrain)
        fail("there is no heightmap for it to cover, so its ", mark_header(kind), " needs region = [x0, z0, x1, z1]");
    Input input = open_file_of(world, image.path);
    auto [header, bytes] = read_mark_file(input, kind, image.image);
    report_image(world, image.path, image.image, header);
    const Rect rect = image.region ? *image.region : *terrain;
    if (terrain && !terrain->overlaps(rect)) add_notes(world, image.path, {"its region is off the terrain"});
    world.findings.push_back(text(image.path, ": ", describe(header), ", for ", mark_header(kind)));
    image.pixels =
        std::make_shared<const MarkPixels>(MarkPixels{rect, {header.width, header.height}, std::move(bytes)});
}

}  // namespace

void load_mark_images(World& world) {
    for (Mark& mark : world.description.condition.marks) {
        if (mark.image) within(mark.image->path, [&] { load_mark_image(world, mark.kind, *mark.image); });
    }
}

}  // namespace sward::io
