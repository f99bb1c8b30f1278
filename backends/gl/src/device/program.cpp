#include "device/program.hpp"

#include <initializer_list>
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

std::string read_log(PFNGLGETSHADERINFOLOGPROC get_log, GLuint name) {
    std::string log(8192, '\0');
    GLsizei length = 0;
    get_log(name, static_cast<GLsizei>(log.size()), &length, log.data());
    log.resize(static_cast<std::size_t>(length));
    return log;
}

struct Stage {
    GLenum type;
    const ShaderSource* source;
};

Result<Program> link(Device& device, std::initializer_list<Stage> stages) {
    const Gl& gl = device.gl;
    Program program(device, Object::Kind::program, gl.CreateProgram());
    std::string names;
    GLint succeeded = GL_FALSE;
    for (const Stage& stage : stages) {
        const gpu::ShaderText assembled(preamble(device), *stage.source);
        const char* text = assembled.text().c_str();
        const Object shader(device, Object::Kind::shader, gl.CreateShader(stage.type));
        gl.ShaderSource(shader.name(), 1, &text, nullptr);
        gl.CompileShader(shader.name());
        gl.GetShaderiv(shader.name(), GL_COMPILE_STATUS, &succeeded);
        if (succeeded == GL_FALSE) {
            return Error{std::string(stage.source->file) + " failed to compile:\n" +
                         read_log(gl.GetShaderInfoLog, shader.name()) + assembled.legend()};
        }
        gl.AttachShader(program.name(), shader.name());
        names += (names.empty() ? "" : " with ") + std::string(stage.source->file);
    }
    gl.LinkProgram(program.name());
    gl.GetProgramiv(program.name(), GL_LINK_STATUS, &succeeded);
    if (succeeded == GL_FALSE) {
        return Error{names + " failed to link:\n" + read_log(gl.GetProgramInfoLog, program.name())};
    }
    return program;
}

}  // namespace

Result<Program> make_compute_program(Device& device, const ShaderSource& compute) {
    return link(device, {{GL_COMPUTE_SHADER, &compute}});
}

Result<Program> make_draw_program(Device& device, const ShaderSource& vertex, const ShaderSource& fragment) {
    return link(device, {{GL_VERTEX_SHADER, &vertex}, {GL_FRAGMENT_SHADER, &fragment}});
}

}  // namespace sward::gl
