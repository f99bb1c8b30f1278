#include "motion/frame_check.hpp"

#include <string>

#include "support/to_glm.hpp"

namespace sward::gpu {

Status validate_frame(const Frame& frame) {
    if (!detail::is_finite(frame.time)) return Error{"frame.time is not finite"};
    if (!is_finite(to_glm(frame.focus))) return Error{"frame.focus is not finite"};
    for (std::size_t i = 0; i < frame.tramplers.size(); ++i) {
        const Trampler& trampler = frame.tramplers[i];
        const bool placed = is_finite(to_glm(trampler.from)) && is_finite(to_glm(trampler.to));
        if (placed && trampler.radius > 0 && trampler.radius <= 1000) continue;
        return Error{"frame.tramplers[" + std::to_string(i) +
                     (placed ? "].radius must be above 0 and at most 1000" : "] has an end that is not finite")};
    }
    const GroundColour& ground = frame.ground;
    const bool mapped = is_finite(glm::dvec2(ground.min_x, ground.min_z)) && can_divide_by(ground.size_x) &&
                        can_divide_by(ground.size_z);
    if (ground.texture != 0 && !mapped) return Error{"frame.ground needs a finite corner and a size that is not 0"};
    return sward::validate(frame.wind);
}

}  // namespace sward::gpu
