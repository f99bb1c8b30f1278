#include "passes/condition_buffer.hpp"

#include <string>

namespace sward::gpu {

Status ConditionBuffer::resize(std::size_t rows) {
    texture_ = {};
    buffer_ = {};
    if (rows == 0) return {};
    const std::size_t bytes = rows * sizeof(layout::uvec4);
    if (rows > device_.limits.max_texel_rows) {
        return Error{"the condition needs " + std::to_string(bytes) +
                         " bytes, which is more than the driver's buffer textures hold",
                     ErrorKind::out_of_memory};
    }
    if (Status status = assign(buffer_, device_.make_buffer(bytes, {})); !status) return status;
    return assign(texture_, device_.make_texel_view(buffer_));
}

Status ConditionBuffer::write(std::uint32_t first, std::span<const layout::uvec4> rows) {
    return write_buffer(device_, buffer_, std::as_bytes(rows), first * sizeof(layout::uvec4));
}

}  // namespace sward::gpu
