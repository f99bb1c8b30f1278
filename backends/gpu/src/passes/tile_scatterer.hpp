// The compute shader's scatter on its own, read back to the CPU.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "device/readback.hpp"
#include "passes/scatter_pass.hpp"

namespace sward::gpu {

class TileScatterer {
public:
    /// `wait` returns once the GPU has run every command so far.
    TileScatterer(Device& device, std::function<Status()> wait) : device_(device), wait_(std::move(wait)) {}

    Result<std::vector<std::vector<Instance>>> scatter(std::span<const GroundTile> tiles, Tally* tally);
    [[nodiscard]] double shader_ms() const { return shader_ms_; }

private:
    /// As many of the first tiles as fit one buffer.
    [[nodiscard]] std::vector<ScatterJob> plan(std::span<const GroundTile> tiles) const;
    /// Returns how many each job placed.
    Result<std::vector<std::uint32_t>> run(ScatterPass& pass, std::span<const ScatterJob> jobs, Tally* tally);
    Status fetch(std::span<const ScatterJob> jobs, std::span<const std::uint32_t> placed,
                 std::vector<std::vector<Instance>>& out);
    Status fit_mapping(std::size_t bytes);

    Device& device_;
    std::function<Status()> wait_;
    std::array<std::optional<ScatterPass>, 2> passes_;  ///< Without and with a tally, each made when first needed.
    Buffer storage_;
    Buffer counts_;
    Buffer refusals_;
    MappedBuffer mapped_;
    GpuTimer timer_;
    double shader_ms_ = 0;
};

}  // namespace sward::gpu
