#include "device/program.hpp"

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

}  // namespace

Result<Program> make_compute_program(Device& device, const ShaderSource& compute) {
    return link_program(device.gl, std::array{stage_of(device, GL_COMPUTE_SHADER, compute)});
}

Result<Program> make_draw_program(Device& device, const ShaderSource& vertex, const ShaderSource& fragment) {
    return link_program(device.gl, std::array{stage_of(device, GL_VERTEX_SHADER, vertex),
                                              stage_of(device, GL_FRAGMENT_SHADER, fragment)});
}

}  // namespace sward::gl
