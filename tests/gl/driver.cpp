#include "gl/driver.hpp"

#include <string_view>

#include "picture/rig.hpp"

namespace sward::testing {
namespace {

Driver* driver = nullptr;

bool has_memory() { return !driver->out_of_memory || !driver->out_of_memory(); }

const GLubyte* GLAD_API_PTR get_string(GLenum name) {
    if (name != GL_VERSION || driver->version.empty()) return glGetString(name);
    return reinterpret_cast<const GLubyte*>(driver->version.c_str());
}

const GLubyte* GLAD_API_PTR get_indexed_string(GLenum name, GLuint index) {
    const GLubyte* text = glGetStringi(name, index);
    return driver->hidden_extension == reinterpret_cast<const char*>(text) ? glGetString(GL_VENDOR) : text;
}

void GLAD_API_PTR get_integer(GLenum name, GLint64* value) {
    glGetInteger64v(name, value);
    if (name == GL_MAX_SHADER_STORAGE_BLOCK_SIZE && driver->storage_block_bytes != 0)
        *value = driver->storage_block_bytes;
}

void GLAD_API_PTR buffer_storage(GLuint buffer, GLsizeiptr size, const void* data, GLbitfield flags) {
    if (has_memory()) glNamedBufferStorage(buffer, size, data, flags);
}

void GLAD_API_PTR texture_storage(GLuint texture, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
    if (has_memory()) glTextureStorage2D(texture, levels, format, width, height);
}

void GLAD_API_PTR create_buffers(GLsizei count, GLuint* names) {
    driver->live_buffers += count;
    glCreateBuffers(count, names);
}

void GLAD_API_PTR delete_buffers(GLsizei count, const GLuint* names) {
    driver->live_buffers -= count;
    glDeleteBuffers(count, names);
}

GLenum GLAD_API_PTR wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    if (timeout != 0) ++driver->waits;
    return driver->busy ? GL_TIMEOUT_EXPIRED : glClientWaitSync(fence, flags, timeout);
}

void GLAD_API_PTR finish() {
    ++driver->waits;
    glFinish();
}

void GLAD_API_PTR read_buffer(GLuint buffer, GLintptr offset, GLsizeiptr size, void* data) {
    ++driver->waits;
    glGetNamedBufferSubData(buffer, offset, size, data);
}

void* GLAD_API_PTR map_buffer(GLuint buffer, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    if ((access & GL_MAP_PERSISTENT_BIT) == 0) ++driver->waits;
    return glMapNamedBufferRange(buffer, offset, size, access);
}

void GLAD_API_PTR draw(GLenum mode, GLenum type, const void* commands, GLsizei count, GLsizei stride) {
    ++driver->draws;
    glMultiDrawElementsIndirect(mode, type, commands, count, stride);
}

/// Claims a robust context, since only those report a reset.
void GLAD_API_PTR get_small_integer(GLenum name, GLint* value) {
    glGetIntegerv(name, value);
    if (name == GL_RESET_NOTIFICATION_STRATEGY) *value = GL_LOSE_CONTEXT_ON_RESET;
    if (name == GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS && !driver->vertex_storage) *value = 0;
}

GLenum GLAD_API_PTR reset_status() { return driver->reset ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR; }

gl::Proc intercept(const char* wanted) {
    const auto entry = [](std::string_view name, auto* function) {
        return std::pair{name, reinterpret_cast<gl::Proc>(function)};
    };
    for (const auto& [name, function] : {
             entry("glGetString", get_string),
             entry("glGetStringi", get_indexed_string),
             entry("glGetIntegerv", get_small_integer),
             entry("glGetInteger64v", get_integer),
             entry("glNamedBufferStorage", buffer_storage),
             entry("glTextureStorage2D", texture_storage),
             entry("glCreateBuffers", create_buffers),
             entry("glDeleteBuffers", delete_buffers),
             entry("glClientWaitSync", wait_for_fence),
             entry("glFinish", finish),
             entry("glGetNamedBufferSubData", read_buffer),
             entry("glMapNamedBufferRange", map_buffer),
             entry("glMultiDrawElementsIndirect", draw),
             entry("glGetGraphicsResetStatus", reset_status),
         }) {
        if (name == wanted) return function;
    }
    return gl::HeadlessContext::get_proc_address(wanted);
}

}  // namespace

Driver::Driver() { driver = this; }
Driver::~Driver() { driver = nullptr; }

gl::BackendOptions Driver::options() const {
    return {.get_proc_address = intercept, .settings = backend_options().settings};
}

}  // namespace sward::testing
