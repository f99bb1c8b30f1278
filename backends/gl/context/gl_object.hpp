// The owner of a GL object and the linker of programs, for the backend and the viewer alike. It is not installed.
#pragma once

#include <glad/gl.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "sward/result.hpp"

namespace sward::gl {

/// A private table of GL functions, with a tally of what has been made through it.
struct Gl : GladGLContext {
    bool abandoned = false;  ///< The context is gone: objects are forgotten rather than deleted.
    mutable std::uint64_t objects = 0;
    mutable std::uint64_t bytes = 0;  ///< As the objects' makers gave them.
};

/// One GL name. The table must outlive it.
class Object {
public:
    enum class Kind : std::uint8_t { buffer, texture, sampler, vertex_array, framebuffer, program, shader, query };

    Object() = default;
    Object(const Gl& gl, Kind kind, GLuint name, std::size_t bytes = 0)
        : gl_(&gl), kind_(kind), name_(name), bytes_(bytes) {
        ++gl.objects;
        gl.bytes += bytes;
    }
    Object(Object&& other) noexcept { swap(other); }
    Object& operator=(Object&& other) noexcept {
        Object(std::move(other)).swap(*this);
        return *this;
    }
    ~Object() {
        if (gl_ == nullptr) return;
        --gl_->objects;
        gl_->bytes -= bytes_;
        if (gl_->abandoned) return;
        switch (kind_) {
            case Kind::buffer: gl_->DeleteBuffers(1, &name_); break;
            case Kind::texture: gl_->DeleteTextures(1, &name_); break;
            case Kind::sampler: gl_->DeleteSamplers(1, &name_); break;
            case Kind::vertex_array: gl_->DeleteVertexArrays(1, &name_); break;
            case Kind::framebuffer: gl_->DeleteFramebuffers(1, &name_); break;
            case Kind::program: gl_->DeleteProgram(name_); break;
            case Kind::shader: gl_->DeleteShader(name_); break;
            case Kind::query: gl_->DeleteQueries(1, &name_); break;
        }
    }

    [[nodiscard]] GLuint name() const { return name_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    explicit operator bool() const { return name_ != 0; }

private:
    void swap(Object& other) noexcept {
        std::swap(gl_, other.gl_);
        std::swap(kind_, other.kind_);
        std::swap(name_, other.name_);
        std::swap(bytes_, other.bytes_);
    }

    const Gl* gl_ = nullptr;
    Kind kind_ = Kind::buffer;
    GLuint name_ = 0;
    std::size_t bytes_ = 0;
};

using Buffer = Object;
using Framebuffer = Object;
using Program = Object;
using Texture = Object;
using VertexArray = Object;

inline VertexArray make_vertex_array(const Gl& gl) {
    GLuint name = 0;
    gl.CreateVertexArrays(1, &name);
    return {gl, Object::Kind::vertex_array, name};
}

struct ShaderStage {
    GLenum type;
    std::string name;  ///< For messages.
    std::string text;
    std::string legend{};  ///< Follows the driver's log, if the stage fails to compile.
};

/// A refusal names the stage and carries the driver's log.
inline Result<Program> link_program(const Gl& gl, std::span<const ShaderStage> stages) {
    const auto read_log = [](PFNGLGETSHADERINFOLOGPROC get_log, GLuint name) {
        std::string log(8192, '\0');
        GLsizei length = 0;
        get_log(name, static_cast<GLsizei>(log.size()), &length, log.data());
        log.resize(static_cast<std::size_t>(length));
        return log;
    };
    Program program(gl, Object::Kind::program, gl.CreateProgram());
    std::string names;
    GLint succeeded = GL_FALSE;
    for (const ShaderStage& stage : stages) {
        const char* text = stage.text.c_str();
        const Object shader(gl, Object::Kind::shader, gl.CreateShader(stage.type));
        gl.ShaderSource(shader.name(), 1, &text, nullptr);
        gl.CompileShader(shader.name());
        gl.GetShaderiv(shader.name(), GL_COMPILE_STATUS, &succeeded);
        if (succeeded == GL_FALSE) {
            return Error{stage.name + " failed to compile:\n" + read_log(gl.GetShaderInfoLog, shader.name()) +
                         stage.legend};
        }
        gl.AttachShader(program.name(), shader.name());
        names += (names.empty() ? "" : " with ") + stage.name;
    }
    gl.LinkProgram(program.name());
    gl.GetProgramiv(program.name(), GL_LINK_STATUS, &succeeded);
    if (succeeded == GL_FALSE) {
        return Error{names + " failed to link:\n" + read_log(gl.GetProgramInfoLog, program.name())};
    }
    return program;
}

}  // namespace sward::gl
