#include "device/program.hpp"

#include <algorithm>
#include <vector>

#include "device/shader_files.hpp"

namespace sward::gl {
namespace {

/// Numbers each file as a source string, so that a line in the driver's log can be found. The host's is 0.
class Assembler {
public:
    Assembler(const Device& device, const ShaderSource& source) : host_(source.host) {
        text_ = device.gl.VERSION_4_6 != 0 ? "#version 460 core\n#define SWARD_BASE_INSTANCE gl_BaseInstance\n"
                                           : "#version 450 core\n#extension GL_ARB_shader_draw_parameters : enable\n"
                                             "#define SWARD_BASE_INSTANCE gl_BaseInstanceARB\n";
        text_ += "#define SWARD_SHARED\n#define SWARD_TEXTURE " + std::to_string(device.bindings.first_texture_unit) +
                 "\n#define SWARD_UNIFORMS " + std::to_string(device.bindings.uniform_buffer) +
                 "\n#define SWARD_STORAGE " + std::to_string(device.bindings.first_storage_buffer) + "\n" +
                 source.defines;
        include(source.file);
    }

    [[nodiscard]] const std::string& text() const { return text_; }

    [[nodiscard]] std::string legend() const {
        std::string legend = host_.empty() ? "sources:" : "sources: 0 the host's GLSL";
        for (std::size_t i = 0; i < files_.size(); ++i) {
            legend += " " + std::to_string(i + 1) + " " + std::string(files_[i]);
        }
        return legend;
    }

private:
    void mark(std::size_t line, std::size_t source) {
        text_ += "\n#line " + std::to_string(line) + " " + std::to_string(source) + "\n";
    }

    void include(std::string_view name) {
        if (name == "host") {
            mark(1, 0);
            text_ += host_;
            return;
        }
        if (std::find(files_.begin(), files_.end(), name) != files_.end()) return;
        files_.push_back(name);
        const std::size_t source = files_.size();
        mark(1, source);
        std::string_view rest = shader_file(name);
        if (rest.empty()) text_ += "#error no such file\n";
        constexpr std::string_view directive = "#include \"";
        for (std::size_t number = 1; !rest.empty(); ++number) {
            const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
            rest.remove_prefix(line.size());
            if (line.starts_with(directive)) {
                include(line.substr(directive.size(), line.find('"', directive.size()) - directive.size()));
                mark(number + 1, source);
            } else {
                text_ += line;
            }
        }
    }

    std::string_view host_;
    std::string text_;
    std::vector<std::string_view> files_;
};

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
        const Assembler assembled(device, *stage.source);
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
