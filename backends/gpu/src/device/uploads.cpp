#include "device/uploads.hpp"

#include <algorithm>
#include <string>

namespace sward::gpu {

Status fit_buffer(Device& device, Buffer& buffer, std::size_t bytes) {
    constexpr std::size_t least = std::size_t{64} << 10;
    constexpr std::size_t never_shrunk = std::size_t{16} << 20;
    const bool enough = buffer && buffer.bytes() >= bytes;
    if (enough && buffer.bytes() <= std::max(never_shrunk, bytes * 8)) return {};
    const std::size_t roomy = std::min((bytes + bytes / 4 + least) / least * least, device.limits.max_storage_bytes);
    const Status status = assign(buffer, device.make_buffer(std::max(bytes, roomy), {}));
    return enough ? Status{} : status;
}

Result<Texture> make_white_texture(Device& device) {
    const MeshTexture white{1, 1, {255, 255, 255, 255}};
    return device.make_texture({}, {&white, 1});
}

Error out_of_gpu_memory(const char* what, std::size_t bytes) {
    return Error{std::string("out of GPU memory for a ") + what + " of " + std::to_string(bytes) + " bytes",
                 ErrorKind::out_of_memory};
}

}  // namespace sward::gpu
