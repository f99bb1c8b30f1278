// An ESRI ASCII grid.
#include "heightmap.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    io::Input input(test::as_text(data, size));
    test::read_as_ground(input, {"a.asc"});
    return 0;
}
