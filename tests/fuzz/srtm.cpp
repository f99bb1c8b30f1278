// An SRTM tile, after its name and a slash.
#include "heightmap.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    const std::string_view bytes = test::as_text(data, size);
    const std::string_view name = bytes.substr(0, bytes.find('/'));
    io::Input input(bytes.substr(std::min(name.size() + 1, size)), name);
    test::read_as_ground(input, {"a.hgt"});
    return 0;
}
