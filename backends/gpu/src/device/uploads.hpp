// Making, fitting and filling a device's buffers and textures.
#pragma once

#include <cstddef>
#include <span>

#include "device/device.hpp"

namespace sward::gpu {

template <class T>
Result<Buffer> make_buffer_of(Device& device, std::span<const T> items) {
    return device.make_buffer(items.size_bytes(), std::as_bytes(items));
}

template <class Block>
void bind_block(Device& device, const Uniforms& uniforms, const Block& block) {
    device.bind_uniforms(uniforms, std::as_bytes(std::span(&block, 1)));
}

/// Makes a scratch buffer hold at least `bytes`, and gives memory back if it is far too large. Contents may be lost.
Status fit_buffer(Device& device, Buffer& buffer, std::size_t bytes);

inline Status write_buffer(Device& device, const Buffer& buffer, std::span<const std::byte> bytes,
                           std::size_t offset = 0) {
    return device.staging().write(buffer, offset, bytes);
}

/// Fits a scratch buffer to `items` and writes them.
template <class T>
Status upload(Device& device, Buffer& buffer, std::span<const T> items) {
    Status status = fit_buffer(device, buffer, items.size_bytes());
    if (status) status = write_buffer(device, buffer, std::as_bytes(items));
    return status;
}

/// One opaque texel, for a sampler that has nothing else to read.
Result<Texture> make_white_texture(Device& device);

/// The same for a shadow sampler. Drivers complain of one with no depth texture behind it, even if it is never read.
inline Result<Texture> make_depth_texel(Device& device, TextureKind kind) {
    return device.make_texture({.format = TexelFormat::depth, .kind = kind}, {});
}

Error out_of_gpu_memory(const char* what, std::size_t bytes);

}  // namespace sward::gpu
