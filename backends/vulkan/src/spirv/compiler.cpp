#include "spirv/compiler.hpp"

#include <array>
#include <string>

#include "spirv/bindings.hpp"

namespace sward::vulkan {

gpu::ShaderText vulkan_glsl(const gpu::ShaderSource& source, std::uint32_t set) {
    const auto define = [&](const char* macro, std::uint32_t first, const char* rest) {
        return std::string("#define ") + macro + " set = " + std::to_string(set) +
               ", binding = " + std::to_string(first) + rest + "\n";
    };
    return {
        "#version 460 core\n"
        "#define SWARD_VERTEX gl_VertexIndex\n"
        "#define SWARD_INSTANCE (gl_InstanceIndex - gl_BaseInstance)\n"
        "#define SWARD_BASE_INSTANCE gl_BaseInstance\n"
        "#define SWARD_LOCATION(n) layout(location = n)\n" +
            define("SWARD_UNIFORMS", binding::uniforms, "") +
            define("SWARD_STORAGE(slot)", binding::first_storage, " + slot") +
            define("SWARD_TEXTURE(slot)", binding::first_texture, " + slot") +
            define("SWARD_TEXELS(slot)", binding::texels, "") + define("SWARD_IMAGE", binding::image, ""),
        source};
}

Result<Spirv> compile(const GlslCompiler& compiler, const gpu::ShaderSource& source, gpu::shaders::Stage stage,
                      std::uint32_t set) {
    if (!compiler) return Error{"the host's GLSL needs BackendOptions::compiler, such as compile_with_glslang"};
    constexpr std::array stages{VK_SHADER_STAGE_COMPUTE_BIT, VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
    const gpu::ShaderText text = vulkan_glsl(source, set);
    Result<Spirv> words = compiler(stages.at(static_cast<std::size_t>(stage)), text.text());
    if (!words)
        return Error{std::string(source.file) + " failed to compile:\n" + words.error().message + text.legend(),
                     words.error().kind};
    return words;
}

}  // namespace sward::vulkan
