// A PNG, TIFF, EXR or JPEG as a heightmap, a weight map and a texture. Its length chooses the keys.
#include "heightmap.hpp"
#include "image/foreign.hpp"
#include "image/texture.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    io::Input input(test::as_text(data, size));
    io::describe_foreign_file(input);
    io::TerrainDescription terrain;
    if (size % 8 == 1) terrain.image.encoding = io::HeightEncoding::mapbox;
    if (size % 8 == 2) terrain.image.reading = io::Reading::first;
    if (size % 8 == 3) terrain.image.channel_name = "Y";
    if (test::read_as_ground(input, terrain)) test::accepts([&] { io::read_texture(input, 1 << 20); });
    return 0;
}
