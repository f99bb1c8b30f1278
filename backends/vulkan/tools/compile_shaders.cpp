// Run by the build: compile_shaders TABLE FOLDER. It compiles every built-in shader to SPIR-V, and writes them into
// TABLE, a C source of the backend's, and with their whole GLSL into FOLDER, which is installed.
#include <array>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

#include "spirv/compiler.hpp"
#include "sward/vulkan/glslang_compiler.hpp"

namespace {

using namespace sward;

void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    file.close();
}

Status compile_all(const std::filesystem::path& table, const std::filesystem::path& folder) {
    constexpr std::array endings{".comp", ".vert", ".frag"};
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder);
    std::string arrays = "#include <stdint.h>\n";
    std::string index = "const uint32_t* const sward_embedded_spirv[] = {\n";
    for (const gpu::shaders::Named& shader : gpu::shaders::built_in()) {
        const Result<vulkan::Spirv> words =
            vulkan::compile(vulkan::compile_with_glslang, shader.source, shader.stage, 0);
        if (!words) return Error{shader.name + ": " + words.error().message};
        const std::string file = shader.name + endings.at(static_cast<std::size_t>(shader.stage));
        write_file(folder / file, std::as_bytes(std::span(vulkan::vulkan_glsl(shader.source, 0).text())));
        write_file(folder / (file + ".spv"), std::as_bytes(std::span(*words)));
        arrays += "static const uint32_t spirv_" + shader.name + "[] = {" + std::to_string(words->size()) + ",";
        for (const std::uint32_t word : *words) arrays += std::to_string(word) + ",";
        arrays += "};\n";
        index += "spirv_" + shader.name + ",\n";
    }
    const std::string text = arrays + index + "};\n";
    write_file(table, std::as_bytes(std::span(text)));
    return {};
}

}  // namespace

int main(int argc, char** argv) try {
    const Status status = argc == 3 ? compile_all(argv[1], argv[2]) : Error{"usage: compile_shaders TABLE FOLDER"};
    if (!status) std::fprintf(stderr, "%s\n", status.error().message.c_str());
    return status ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "compile_shaders: %s\n", error.what());
    return 1;
}
