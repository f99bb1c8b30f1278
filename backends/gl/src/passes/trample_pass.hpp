// The trample maps' texture, and each map's step from its last square to its next.
#pragma once

#include "device/objects.hpp"
#include "device/state_guard.hpp"
#include "motion/trample_maps.hpp"

namespace sward::gl {

class TramplePass {
public:
    TramplePass(Device& device, Program program);

    Status advance(StateGuard& state, const Frame& frame, double elapsed, const RenderSettings& settings,
                   const std::list<gpu::Ground>& grounds);

    [[nodiscard]] const gpu::TrampleMaps& maps() const { return maps_; }
    /// None until something is trampled.
    [[nodiscard]] const Texture& texture() const { return texture_; }

private:
    Status fit_texture();
    Status run_steps(StateGuard& state);

    Device& device_;
    Program program_;
    Object sampler_;
    gpu::TrampleMaps maps_;
    Texture texture_;
    std::uint32_t rows_ = 0;  ///< The maps that it has room for.
    Buffer uniforms_;
    Buffer tramplers_;
};

}  // namespace sward::gl
