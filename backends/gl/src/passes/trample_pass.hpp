// The trample map's textures, and the step from the one to the other.
#pragma once

#include "device/objects.hpp"
#include "device/state_guard.hpp"
#include "motion/trample_map.hpp"

namespace sward::gl {

class TramplePass {
public:
    TramplePass(Device& device, Program program);

    Status advance(StateGuard& state, const Frame& frame, double elapsed, const RenderSettings& settings);

    [[nodiscard]] const gpu::TrampleMap& map() const { return map_; }
    /// None until something is trampled.
    [[nodiscard]] const Texture& now() const { return now_; }
    [[nodiscard]] const Texture& before() const { return before_; }

private:
    Status make_objects();

    Device& device_;
    Program program_;
    Object sampler_;
    gpu::TrampleMap map_;
    Texture now_;
    Texture before_;
    Buffer uniforms_;
    Buffer tramplers_;
};

}  // namespace sward::gl
