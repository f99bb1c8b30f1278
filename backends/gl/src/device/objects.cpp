#include "device/objects.hpp"

#include <algorithm>
#include <string>

#include "device/staging.hpp"

namespace sward::gl {
namespace {

Error out_of_memory(const char* what, std::size_t bytes) {
    return Error{std::string("out of GPU memory for a ") + what + " of " + std::to_string(bytes) + " bytes",
                 ErrorKind::out_of_memory};
}

}  // namespace

Result<Buffer> make_buffer(Device& device, std::size_t bytes, const void* data, GLbitfield flags) {
    GLuint name = 0;
    device.gl.CreateBuffers(1, &name);
    Buffer buffer(device.gl, Object::Kind::buffer, name, bytes);
    device.gl.NamedBufferStorage(name, static_cast<GLsizeiptr>(bytes), data, flags);
    GLint64 size = 0;
    device.gl.GetNamedBufferParameteri64v(name, GL_BUFFER_SIZE, &size);
    if (static_cast<std::size_t>(size) != bytes) return out_of_memory("buffer", bytes);
    return buffer;
}

Result<MappedBuffer> make_mapped_buffer(Device& device, std::size_t bytes, GLbitfield access) {
    access |= GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    Result<Buffer> buffer = make_buffer(device, bytes, nullptr, access | GL_CLIENT_STORAGE_BIT);
    if (!buffer) return buffer.error();
    void* memory = device.gl.MapNamedBufferRange(buffer->name(), 0, static_cast<GLsizeiptr>(bytes), access);
    if (memory == nullptr) return out_of_memory("mapping", bytes);
    return MappedBuffer{std::move(*buffer), memory};
}

Status write_buffer(Device& device, const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset) {
    return device.staging->write(buffer, offset, bytes);
}

Status fit_buffer(Device& device, Buffer& buffer, std::size_t bytes) {
    constexpr std::size_t least = std::size_t{64} << 10;
    constexpr std::size_t never_shrunk = std::size_t{16} << 20;
    const bool enough = buffer && buffer.bytes() >= bytes;
    if (enough && buffer.bytes() <= std::max(never_shrunk, bytes * 8)) return {};
    const std::size_t roomy = std::min((bytes + bytes / 4 + least) / least * least, device.max_storage_bytes);
    Result<Buffer> fitted = make_buffer(device, std::max(bytes, roomy));
    if (!fitted) return enough ? Status{} : Status{fitted.error()};
    buffer = std::move(*fitted);
    return {};
}

Result<Texture> make_texture(Device& device, const TextureShape& shape) {
    std::size_t bytes = 0;
    for (GLsizei level = 0; level < shape.levels; ++level) {
        bytes += shape.texel_bytes * static_cast<std::size_t>(std::max(shape.width >> level, 1)) *
                 static_cast<std::size_t>(std::max(shape.height >> level, 1));
    }
    GLuint name = 0;
    device.gl.CreateTextures(GL_TEXTURE_2D, 1, &name);
    Texture texture(device.gl, Object::Kind::texture, name, bytes);
    device.gl.TextureStorage2D(name, shape.levels, shape.format, shape.width, shape.height);
    GLint made = GL_FALSE;
    device.gl.GetTextureParameteriv(name, GL_TEXTURE_IMMUTABLE_FORMAT, &made);
    if (made == GL_FALSE) return out_of_memory("texture", bytes);
    return texture;
}

Result<Texture> make_white_texture(Device& device) {
    Result<Texture> texture = make_texture(device, {GL_RGBA8, 4, 1, 1});
    constexpr std::uint32_t white = 0xffffffffU;
    if (texture) device.gl.ClearTexImage(texture->name(), 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
    return texture;
}

Texture make_depth_texel(Device& device, GLenum target) {
    GLuint name = 0;
    device.gl.CreateTextures(target, 1, &name);
    if (target == GL_TEXTURE_2D) {
        device.gl.TextureStorage2D(name, 1, GL_DEPTH_COMPONENT16, 1, 1);
    } else {
        device.gl.TextureStorage3D(name, 1, GL_DEPTH_COMPONENT16, 1, 1, 1);
    }
    return {device.gl, Object::Kind::texture, name};
}

Object make_sampler(Device& device, GLint min_filter, GLint wrap) {
    GLuint name = 0;
    device.gl.CreateSamplers(1, &name);
    device.gl.SamplerParameteri(name, GL_TEXTURE_MIN_FILTER, min_filter);
    device.gl.SamplerParameteri(name, GL_TEXTURE_MAG_FILTER, min_filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    device.gl.SamplerParameteri(name, GL_TEXTURE_WRAP_S, wrap);
    device.gl.SamplerParameteri(name, GL_TEXTURE_WRAP_T, wrap);
    return {device.gl, Object::Kind::sampler, name};
}

Fence::Fence(Device& device) : device_(&device), sync_(device.gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) {
    if (sync_ != nullptr) ++device.gl.objects;
}

Fence::~Fence() {
    if (sync_ == nullptr) return;
    --device_->gl.objects;
    if (!device_->gl.abandoned) device_->gl.DeleteSync(sync_);
}

bool Fence::passed() const {
    if (sync_ == nullptr) return false;
    const GLenum state = device_->gl.ClientWaitSync(sync_, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    return state == GL_ALREADY_SIGNALED || state == GL_CONDITION_SATISFIED;
}

}  // namespace sward::gl
