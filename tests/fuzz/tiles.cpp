// A tiled set. The first byte chooses its keys, and each five after it a tile's place, size and content.
#include "heightmap.hpp"
#include "io/fixtures/files.hpp"
#include "io/fixtures/images.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    if (size < 6 || size > 64) return 0;
    const test::Folder folder;
    io::TerrainDescription terrain;
    terrain.image.flip_rows = (data[0] & 1) != 0;
    io::TileSet& set = terrain.image.tiles.emplace();
    if ((data[0] & 2) != 0) set.flipped = (data[0] & 4) != 0;
    if ((data[0] & 8) != 0) set.overlap = data[0] >> 4;
    for (const std::uint8_t* tile = data + 1; tile + 5 <= data + size; tile += 5) {
        const auto index = [](std::uint8_t byte) {
            return byte == 127 ? INT32_MAX : byte == 128 ? INT32_MIN : byte - 8;
        };
        const test::Pixels pixels = test::grey_pixels(
            1 + tile[2] % 16, 1 + tile[3] % 16,
            [&](double x, double y) { return x * (tile[4] & 3) + y * (tile[4] >> 2 & 3); }, 1 + (tile[4] >> 6));
        terrain.heightmap = folder.write(io::text("a_x", index(tile[0]), "_y", index(tile[1]), ".png"),
                                         test::png_of(pixels, {.bits = 8, .interlaced = (tile[4] & 16) != 0}));
    }
    io::Input input(terrain.heightmap);
    test::read_as_ground(input, terrain);
    return 0;
}
