// The condition's array, as a buffer texture: shaping has no storage binding to spare.
#pragma once

#include "condition/condition_store.hpp"
#include "device/uploads.hpp"

namespace sward::gpu {

class ConditionBuffer final : public ConditionDevice {
public:
    explicit ConditionBuffer(Device& device) : device_(device) {}

    Status resize(std::size_t rows) override;
    Status write(std::uint32_t first, std::span<const layout::uvec4> rows) override;

    /// A view of its texels, while there is any condition.
    [[nodiscard]] const Texture& texture() const { return texture_; }
    [[nodiscard]] std::size_t bytes() const { return buffer_.bytes(); }

private:
    Device& device_;
    Buffer buffer_;
    Texture texture_;
};

}  // namespace sward::gpu
