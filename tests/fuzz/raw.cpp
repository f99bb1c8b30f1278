// A heightmap without a header. The first four bytes choose its extension and its keys.
#include "fuzz.hpp"
#include "terrain/heightmap.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    if (size < 4) return 0;
    constexpr const char* names[] = {"a.raw", "a.r8", "a.r16", "a.r32"};
    constexpr std::optional<int> bits[] = {std::nullopt, 8, 16, 32};
    constexpr std::optional<io::ByteOrder> orders[] = {std::nullopt, std::nullopt, io::ByteOrder::little,
                                                       io::ByteOrder::big};
    io::TerrainDescription terrain{names[data[0] & 3]};
    terrain.image = {
        .flip_rows = (data[0] & 64) != 0, .byte_order = orders[data[0] >> 2 & 3], .bits = bits[data[0] >> 4 & 3]};
    if (data[1] != 0) terrain.image.size = {data[1], data[2]};
    if ((data[3] & 3) != 0) terrain.image.channels = 1 + (data[3] & 3);
    if (data[3] >> 2 != 0) terrain.image.header_bytes = data[3] >> 2;

    test::accepts([&] {
        io::Input input(test::as_text(data + 4, size - 4));
        io::Heightmap map = io::read_heightmap(input, terrain);
        test::insist(map.plane.bytes() * map.plane.header.channels == size - 4 - (data[3] >> 2),
                     "every byte is a part of one sample");
        if ((data[0] & 128) != 0) io::assume_scale(map, terrain);
        io::apply_scale(map, terrain);
        test::insist(map.heights().min <= map.heights().max, "the heights have a range");
    });
    return 0;
}
