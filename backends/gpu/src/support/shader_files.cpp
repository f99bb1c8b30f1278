#include "support/shader_files.hpp"

namespace sward::gpu {
namespace {

struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

constexpr EmbeddedFile embedded_files[] = {
#include "embedded_shaders.inc"
};

}  // namespace

std::string_view shader_file(std::string_view name) {
    for (const EmbeddedFile& file : embedded_files) {
        if (file.name == name) return file.text;
    }
    return {};
}

}  // namespace sward::gpu
