// A PNG, TIFF, EXR or JPEG as a heightmap, a weight map and a texture.
#include "fuzz.hpp"
#include "terrain/heightmap.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    io::Input input(test::as_text(data, size));
    io::ImageHeader header;
    if (!test::accepts([&] { header = io::inspect_image(input, "", {}); })) return 0;
    // A few bytes can be a valid image of gigabytes, which would only be slow.
    if (std::uint64_t{header.width} * header.height > 100'000) return 0;

    test::accepts([&] {
        io::TerrainDescription terrain;
        io::Heightmap map = io::read_heightmap(input, terrain);
        io::assume_scale(map, terrain);
        io::apply_scale(map, terrain);
    });
    test::accepts(
        [&] { io::read_weight_planes(input, "", std::vector<io::ImageOptions>{{io::Channel::b, true}, {}}); });
    test::accepts([&] { io::read_texture(input, 1 << 20); });
    return 0;
}
