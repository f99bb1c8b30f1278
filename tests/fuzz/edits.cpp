// A save's terrain edits, without their checksum: that is added here, or no mutation would get past it.
#include <zlib.h>

#include <vector>

#include "bytes.hpp"
#include "fuzz.hpp"
#include "world/edits_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    std::string bytes(test::as_text(data, size));
    test::accepts([&] { io::decode_edits(bytes); });
    io::put(bytes, static_cast<std::uint32_t>(crc32_z(0, data, size)));

    io::TerrainEdits edits;
    if (!test::accepts([&] { edits = io::decode_edits(bytes); })) return 0;
    test::insist(io::decode_edits(io::encode_edits(edits)) == edits, "edits that open can be saved again");
    for (const auto& [key, tile] : edits.heights.tiles()) {
        const io::Window window{std::int64_t{key.x} * 64, std::int64_t{key.z} * 64, 9, 8, 8};
        std::vector<float> heights(window.size());
        edits.heights.overlay(window, heights);
        test::insist(heights[0] == tile->values[0], "a tile is where its key says");
    }
    return 0;
}
