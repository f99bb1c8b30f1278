#include "device/program.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace sward::gl {
namespace {

/// What comes before every shader: the version, and the host's binding points.
std::string preamble(const Device& device) {
    const Bindings& bindings = device.bindings;
    return std::string(device.gl.VERSION_4_6 != 0
                           ? "#version 460 core\n#define SWARD_BASE_INSTANCE gl_BaseInstance\n"
                           : "#version 450 core\n#extension GL_ARB_shader_draw_parameters : enable\n"
                             "#define SWARD_BASE_INSTANCE gl_BaseInstanceARB\n") +
           "#define SWARD_TEXTURE " + std::to_string(bindings.first_texture_unit) + "\n#define SWARD_UNIFORMS " +
           std::to_string(bindings.uniform_buffer) + "\n#define SWARD_STORAGE " +
           std::to_string(bindings.first_storage_buffer) + "\n";
}

ShaderStage stage_of(const Device& device, GLenum type, const ShaderSource& source) {
    const gpu::ShaderText assembled(preamble(device), source);
    return {type, std::string(source.file), assembled.text(), assembled.legend()};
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

Result<Program> make_compute_program(Device& device, const ShaderSource& compute) {
    return link_program(device.gl, std::array{stage_of(device, GL_COMPUTE_SHADER, compute)});
}

Result<Program> make_draw_program(Device& device, const ShaderSource& vertex, const ShaderSource& fragment) {
    return link_program(device.gl, std::array{stage_of(device, GL_VERTEX_SHADER, vertex),
                                              stage_of(device, GL_FRAGMENT_SHADER, fragment)});
}

ColourMasks outputs_of(const Device& device, const Program& program) {
    GLint count = 0;
    device.gl.GetProgramInterfaceiv(program.name(), GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    ColourMasks masks;
    for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
        constexpr std::array<GLenum, 5> asked{GL_LOCATION, GL_ARRAY_SIZE, GL_TYPE, GL_LOCATION_COMPONENT,
                                              GL_LOCATION_INDEX};
        std::array<GLint, asked.size()> answers{};
        device.gl.GetProgramResourceiv(program.name(), GL_PROGRAM_OUTPUT, i, asked.size(), asked.data(), answers.size(),
                                       nullptr, answers.data());
        const auto [location, size, type, component, index] = answers;
        // Built-in outputs have no location, and a second index only feeds blending.
        if (location < 0 || index > 0) continue;
        for (GLint buffer = location; buffer < location + std::max(size, 1); ++buffer) {
            for (GLint channel = component; channel < component + channels_of(type); ++channel)
                masks.set(buffer, channel);
        }
    }
    return masks;
}

}  // namespace sward::gl
