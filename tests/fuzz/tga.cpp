// A TGA as a heightmap, a weight map and a texture.
#include "heightmap.hpp"
#include "image/texture.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    io::Input input(test::as_text(data, size), "a.tga");
    if (test::read_as_ground(input, {input.path()})) test::accepts([&] { io::read_texture(input, 1 << 20); });
    return 0;
}
