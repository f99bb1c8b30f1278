#include "motion/frame_check.hpp"

#include <string>

#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

/// A refusal starts with the field's name.
Status validate_gust(const LocalGust& gust) {
    constexpr float strongest = 10;
    if (!is_finite(to_glm(gust.centre))) return Error{"centre is not finite"};
    Status status = detail::check_range("radius", gust.radius, 0, 10'000);
    if (status) status = detail::check_range("inner_radius", gust.inner_radius, 0, gust.radius);
    if (status) status = detail::check_range("outward", gust.outward, -strongest, strongest);
    if (status) status = detail::check_range("swirl", gust.swirl, -strongest, strongest);
    if (status) status = detail::check_range("turbulence", gust.turbulence, 0, 1);
    for (const float component : {gust.wind.x, gust.wind.y, gust.wind.z}) {
        if (status) status = detail::check_range("wind", component, -strongest, strongest);
    }
    return status;
}

std::string element(const char* list, std::size_t index) {
    return std::string("frame.") + list + "[" + std::to_string(index) + "]";
}

Error too_many(const char* list, std::size_t count, std::size_t most) {
    return Error{std::string("frame.") + list + " has " + std::to_string(count) + " entries, and may have at most " +
                 std::to_string(most)};
}

Status validate_lists(const Frame& frame) {
    if (frame.other_foci.size() > max_other_foci)
        return too_many("other_foci", frame.other_foci.size(), max_other_foci);
    for (std::size_t i = 0; i < frame.other_foci.size(); ++i) {
        if (!is_finite(to_glm(frame.other_foci[i]))) return Error{element("other_foci", i) + " is not finite"};
    }
    if (frame.gusts.size() > max_local_gusts) return too_many("gusts", frame.gusts.size(), max_local_gusts);
    for (std::size_t i = 0; i < frame.gusts.size(); ++i) {
        if (const Status status = validate_gust(frame.gusts[i]); !status)
            return Error{element("gusts", i) + "." + status.error().message};
    }
    return {};
}

}  // namespace

Status place_grounds(std::span<const GroundFrame> grounds, PatchStore& store) {
    for (std::size_t i = 0; i < grounds.size(); ++i) {
        if (store.find_ground(grounds[i].id) == nullptr)
            return Error{element("grounds", i) + ".id is none of this backend's grounds"};
        if (const Status status = validate(grounds[i].transform); !status)
            return Error{element("grounds", i) + ".transform" + status.error().message};
    }
    for (const GroundFrame& placed : grounds) {
        Ground& ground = *store.find_ground(placed.id);
        ground.intake().set_transform(rigid(placed.transform));
        ground.hold_at(placed.tick);
    }
    return {};
}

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
    if (Status status = validate_lists(frame); !status) return status;
    if (Status status = sward::validate(frame.season); !status) return status;
    return sward::validate(frame.wind);
}

}  // namespace sward::gpu
