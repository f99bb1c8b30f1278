// The trample maps' texture, and each map's step from its last square to its next.
#pragma once

#include "device/uploads.hpp"
#include "motion/trample_maps.hpp"

namespace sward::gpu {

class TramplePass {
public:
    TramplePass(Device& device, Program program);

    Status advance(const Frame& frame, double elapsed, const RenderSettings& settings,
                   const std::list<Ground>& grounds);

    [[nodiscard]] const TrampleMaps& maps() const { return maps_; }
    /// None until something is trampled.
    [[nodiscard]] const Texture& texture() const { return texture_; }

private:
    Status fit_texture();
    Status run_steps();

    Device& device_;
    Program program_;
    TrampleMaps maps_;
    Texture texture_;
    std::uint32_t rows_ = 0;  ///< The maps that it has room for.
    Uniforms uniforms_;
    Buffer tramplers_;
};

}  // namespace sward::gpu
