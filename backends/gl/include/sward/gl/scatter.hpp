// The compute shader's scatter on its own, read back to the CPU: for tools, and for checking a driver. It waits for
// the GPU, so it has no place in a frame.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sward/gl/backend.hpp"
#include "sward/patch.hpp"

namespace sward::gl {

/// Every call belongs on the GL thread with the context current.
class SWARD_API Scatterer {
public:
    static Result<Scatterer> create(const BackendOptions& options);
    Scatterer(Scatterer&&) noexcept;
    Scatterer& operator=(Scatterer&&) noexcept;
    ~Scatterer();

    /// The instances of each tile from `cut_tile`. `tally` gains what was placed and every refusal but `no_surface`;
    /// `count_candidates` gives the rest.
    Result<std::vector<std::vector<Instance>>> scatter(std::span<const GroundTile> tiles, Tally* tally = nullptr);

    /// The GPU's time in the last `scatter`'s shaders, without the copies to and from it.
    [[nodiscard]] double shader_ms() const;

private:
    struct Parts;
    explicit Scatterer(std::unique_ptr<Parts> parts);
    std::unique_ptr<Parts> parts_;
};

}  // namespace sward::gl
