// The backend's GL objects. All are made and changed by direct state access, so none disturbs a binding.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "device/device.hpp"

namespace sward::gl {

/// Keeps what `object` held if `made` is a failure.
inline Status assign(Object& object, Result<Object> made) {
    if (!made) return made.error();
    object = std::move(*made);
    return {};
}

/// Immutable storage. Running out of memory is seen from the buffer's size, which leaves the host's error queue alone.
Result<Buffer> make_buffer(Device& device, std::size_t bytes, const void* data = nullptr, GLbitfield flags = 0);

struct MappedBuffer {
    Buffer buffer;
    void* memory = nullptr;
};

/// In the CPU's memory, and mapped coherently for as long as it lives.
Result<MappedBuffer> make_mapped_buffer(Device& device, std::size_t bytes, GLbitfield access);

template <class Block>
Result<Buffer> make_uniform_buffer(Device& device) {
    return make_buffer(device, sizeof(Block), nullptr, GL_DYNAMIC_STORAGE_BIT);
}

template <class Block>
void write_uniforms(const Device& device, const Buffer& buffer, const Block& block) {
    device.gl.NamedBufferSubData(buffer.name(), 0, sizeof block, &block);
}

/// Makes a scratch buffer hold at least `bytes`, and gives memory back if it is far too large. Contents may be lost.
Status fit_buffer(Device& device, Buffer& buffer, std::size_t bytes);

Status write_buffer(Device& device, const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset = 0);

/// Fits a scratch buffer to `items` and writes them.
template <class T>
Status upload(Device& device, Buffer& buffer, std::span<const T> items) {
    Status status = fit_buffer(device, buffer, items.size_bytes());
    if (status) status = write_buffer(device, buffer, std::as_bytes(items));
    return status;
}

struct TextureShape {
    GLenum format;
    std::size_t texel_bytes;
    GLsizei width;
    GLsizei height;
    GLsizei levels = 1;
};

Result<Texture> make_texture(Device& device, const TextureShape& shape);

/// One opaque texel, for a sampler that has nothing else to read.
Result<Texture> make_white_texture(Device& device);

/// The same for a shadow sampler. Drivers complain of one with no depth texture behind it, even if it is never read.
Texture make_depth_texel(Device& device, GLenum target);

Object make_sampler(Device& device, GLint min_filter, GLint wrap);

/// Marks the commands given so far.
class Fence {
public:
    Fence() = default;
    explicit Fence(Device& device);
    Fence(Fence&& other) noexcept : device_(other.device_), sync_(std::exchange(other.sync_, nullptr)) {}
    Fence& operator=(Fence&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(sync_, other.sync_);
        return *this;
    }
    ~Fence();

    /// Never waits.
    [[nodiscard]] bool passed() const;
    explicit operator bool() const { return sync_ != nullptr; }

private:
    Device* device_ = nullptr;
    GLsync sync_ = nullptr;
};

}  // namespace sward::gl
