// A host with its own tinygltf, toml++, stb, nlohmann json and Draco. They share only their names with any other copy,
// as two versions do, and each of their functions ends the program if Sward calls it.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <nlohmann/detail/abi_macros.hpp>
#include <string>
#include <string_view>

#include "io/fixtures/files.hpp"
#include "sward/io/world.hpp"

namespace {
[[noreturn]] void met(const char* library) {
    std::fprintf(stderr, "Sward met the host's %s\n", library);
    std::_Exit(1);
}
}  // namespace

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage, bugprone-exception-escape)
namespace tinygltf {
struct Model;
struct TinyGLTF {
    bool LoadBinaryFromMemory(Model*, std::string*, std::string*, const unsigned char*, unsigned, const std::string&,
                              unsigned);
};
bool TinyGLTF::LoadBinaryFromMemory(Model*, std::string*, std::string*, const unsigned char*, unsigned,
                                    const std::string&, unsigned) {
    met("tinygltf");
}
}  // namespace tinygltf

namespace toml::v3 {
struct table {
    table();
};
table::table() { met("toml++"); }
namespace ex {
table parse(std::string_view, std::string_view) { met("toml++"); }
}  // namespace ex
}  // namespace toml::v3

NLOHMANN_JSON_NAMESPACE_BEGIN
namespace detail {
struct exception {
    static std::string name(const std::string&, int);
};
std::string exception::name(const std::string&, int) { met("nlohmann json"); }
}  // namespace detail
NLOHMANN_JSON_NAMESPACE_END

namespace draco {
struct DecoderBuffer {
    void Init(const char*, std::size_t);
};
void DecoderBuffer::Init(const char*, std::size_t) { met("Draco"); }
}  // namespace draco

extern "C" int stbi_is_16_bit_from_memory(const unsigned char*, int) { met("stb"); }
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage, bugprone-exception-escape)

int main() {
    using namespace sward;
    const test::Folder folder;
    folder.write("ground.r8", std::string(16, '\0'));
    const std::filesystem::path world = folder.write(
        "world.toml",
        "terrain.heightmap = 'ground.r8'\ntypes = [{ name = 't', varieties = [{ name = 'v', mesh = 'a.glb' }] }]");
    const auto gives = [&](const std::string& plant, std::string_view words) {
        folder.write("a.glb", plant);
        const Result<io::World> opened = io::open_world(world);
        const std::string outcome = opened ? "opened" : opened.error().message;
        std::puts(outcome.c_str());
        return outcome.find(words) != std::string::npos;
    };
    test::Gltf packed;
    packed.view("not Draco");
    const std::string not_draco =
        packed.glb(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0},
        "extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}}]}])");
    if (!gives(test::flower_glb(), "opened") || !gives("{,}", "parse error") || !gives(not_draco, "no header"))
        return 1;

    // A copy that came in with Sward would take over the calls of any plug-in that the host loads later.
    for (const char* symbol :
         {"stbi_load", "_ZN8tinygltf9IsDataURIERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"}) {
        if (dlsym(RTLD_DEFAULT, symbol) != nullptr) met(symbol);
    }
}
