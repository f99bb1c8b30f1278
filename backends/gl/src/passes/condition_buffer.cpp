#include "passes/condition_buffer.hpp"

#include <string>

namespace sward::gl {

Status ConditionBuffer::resize(std::size_t rows) {
    texture_ = {};
    buffer_ = {};
    if (rows == 0) return {};
    const std::size_t bytes = rows * sizeof(layout::uvec4);
    if (rows > static_cast<std::size_t>(device_.integer(GL_MAX_TEXTURE_BUFFER_SIZE))) {
        return Error{"the condition needs " + std::to_string(bytes) +
                         " bytes, which is more than the driver's buffer textures hold",
                     ErrorKind::out_of_memory};
    }
    if (Status status = assign(buffer_, make_buffer(device_, bytes)); !status) return status;
    GLuint name = 0;
    device_.gl.CreateTextures(GL_TEXTURE_BUFFER, 1, &name);
    texture_ = {device_.gl, Object::Kind::texture, name};
    device_.gl.TextureBuffer(name, GL_RGBA32UI, buffer_.name());
    return {};
}

Status ConditionBuffer::write(std::uint32_t first, std::span<const layout::uvec4> rows) {
    return write_buffer(device_, buffer_, std::as_bytes(rows), first * sizeof(layout::uvec4));
}

}  // namespace sward::gl
