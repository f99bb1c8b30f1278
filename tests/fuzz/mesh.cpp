// A GLB; or a glTF's JSON, a zero byte, and the buffer that it names as "a.bin".
#include "fuzz.hpp"
#include "io/fixtures/files.hpp"
#include "sward/io/plants.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    static const test::Folder folder;
    const std::string_view bytes = test::as_text(data, size);
    const std::size_t end = bytes.starts_with("glTF") ? size : std::min(bytes.find('\0'), size);
    folder.write("a.bin", bytes.substr(std::min(end + 1, size)));
    const Result<io::LoadedPlant> plant =
        io::load_plant(io::MeshPlant{.path = folder.write("a.glb", bytes.substr(0, end)), .variants = size % 2 == 1});
    if (plant) {
        test::insist(static_cast<bool>(validate(plant->mesh)), "every level of a plant that loads can be drawn");
    } else {
        test::insist(plant.error().kind == ErrorKind::bad_input, plant.error().message);
    }
    return 0;
}
