#include <algorithm>
#include <array>
#include <string>

#include "driver/device.hpp"

namespace sward::gl {
namespace {

/// What comes before every shader: the version, and the host's binding points.
std::string preamble(const Context& context) {
    const Bindings& bindings = context.bindings;
    const auto define = [](const char* macro, std::uint32_t first, const char* rest) {
        return std::string("#define ") + macro + " binding = " + std::to_string(first) + rest + "\n";
    };
    return std::string(context.gl.VERSION_4_6 != 0
                           ? "#version 460 core\n#define SWARD_BASE_INSTANCE gl_BaseInstance\n"
                           : "#version 450 core\n#extension GL_ARB_shader_draw_parameters : enable\n"
                             "#define SWARD_BASE_INSTANCE gl_BaseInstanceARB\n") +
           "#define SWARD_VERTEX gl_VertexID\n#define SWARD_INSTANCE gl_InstanceID\n#define SWARD_LOCATION(n)\n" +
           define("SWARD_UNIFORMS", bindings.uniform_buffer, "") +
           define("SWARD_STORAGE(slot)", bindings.first_storage_buffer, " + slot") +
           define("SWARD_TEXTURE(slot)", bindings.first_texture_unit, " + slot") +
           define("SWARD_TEXELS(slot)", bindings.first_texture_unit, " + slot") + define("SWARD_IMAGE", 0, "");
}

ShaderStage stage_of(const Context& context, GLenum type, const gpu::ShaderSource& source) {
    const gpu::ShaderText assembled(preamble(context), source);
    return {type, std::string(source.file), assembled.text(), assembled.legend()};
}

Result<gpu::Program> link(const Context& context, std::span<const ShaderStage> stages) {
    Result<Program> program = link_program(context.gl, stages);
    if (!program) return program.error();
    return gpu::Program(std::make_unique<Named>(std::move(*program)));
}

GLint channels_of(GLint type) {
    switch (type) {
        case GL_FLOAT:
        case GL_INT:
        case GL_UNSIGNED_INT: return 1;
        case GL_FLOAT_VEC2:
        case GL_INT_VEC2:
        case GL_UNSIGNED_INT_VEC2: return 2;
        case GL_FLOAT_VEC3:
        case GL_INT_VEC3:
        case GL_UNSIGNED_INT_VEC3: return 3;
        default: return 4;
    }
}

}  // namespace

Result<gpu::Program> Device::make_compute_program(const gpu::ShaderSource& compute) {
    return link(context_, std::array{stage_of(context_, GL_COMPUTE_SHADER, compute)});
}

Result<gpu::Program> Device::make_draw_program(const gpu::ShaderSource& vertex, const gpu::ShaderSource& fragment) {
    return link(context_, std::array{stage_of(context_, GL_VERTEX_SHADER, vertex),
                                     stage_of(context_, GL_FRAGMENT_SHADER, fragment)});
}

gpu::ColourMasks Device::outputs_of(const gpu::Program& program) const {
    GLint count = 0;
    gl_.GetProgramInterfaceiv(gl_name(program), GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    gpu::ColourMasks masks;
    for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
        constexpr std::array<GLenum, 5> asked{GL_LOCATION, GL_ARRAY_SIZE, GL_TYPE, GL_LOCATION_COMPONENT,
                                              GL_LOCATION_INDEX};
        std::array<GLint, asked.size()> answers{};
        gl_.GetProgramResourceiv(gl_name(program), GL_PROGRAM_OUTPUT, i, asked.size(), asked.data(), answers.size(),
                                 nullptr, answers.data());
        const auto [location, size, type, component, index] = answers;
        // Built-in outputs have no location, and a second index only feeds blending.
        if (location < 0 || index > 0) continue;
        for (GLint buffer = location; buffer < location + std::max(size, 1); ++buffer) {
            for (GLint channel = component; channel < component + channels_of(type); ++channel)
                masks.set(static_cast<GLuint>(buffer), static_cast<GLuint>(channel));
        }
    }
    return masks;
}

}  // namespace sward::gl
