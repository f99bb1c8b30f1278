// The compute shader's scatter on its own, read back to the CPU: for tools, and for checking a driver. It submits and
// waits, so it has no place in a frame.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sward/patch.hpp"
#include "sward/vulkan/host.hpp"

namespace sward::vulkan {

class SWARD_API Scatterer {
public:
    /// Nothing else may use the queue during `scatter`. It has graphics and compute.
    static Result<Scatterer> create(const HostDevice& device, VkQueue queue, std::uint32_t queue_family);
    Scatterer(Scatterer&&) noexcept;
    Scatterer& operator=(Scatterer&&) noexcept;
    ~Scatterer();

    /// As gl::Scatterer's.
    Result<std::vector<std::vector<Instance>>> scatter(std::span<const GroundTile> tiles, Tally* tally = nullptr);
    [[nodiscard]] double shader_ms() const;

private:
    struct Parts;
    explicit Scatterer(std::unique_ptr<Parts> parts);
    std::unique_ptr<Parts> parts_;
};

}  // namespace sward::vulkan
