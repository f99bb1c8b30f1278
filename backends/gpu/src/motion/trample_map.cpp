#include "motion/trample_map.hpp"

#include <utility>

#include <glm/common.hpp>

#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

constexpr int side = layout::trample_side;

/// Heights in the map are from a multiple of this, so they are seldom rewritten.
constexpr double height_step = 64;

constexpr double least_recovery = 1e-4;

}  // namespace

void TrampleMap::Placement::write(layout::Motion& motion, const glm::dvec3& from) const {
    motion.trample_origin = origin - from;
    motion.trample_scale = texel_size == 0 ? 0.0F : static_cast<float>(1 / texel_size);
}

void TrampleMap::gather(std::span<const Trampler> tramplers, const glm::dvec3& origin, double size) {
    records_.clear();
    for (const Trampler& trampler : tramplers) {
        const glm::dvec3 from = to_glm(trampler.from) - origin;
        const glm::dvec3 to = to_glm(trampler.to) - origin;
        const glm::dvec3 least = glm::min(from, to) - 2.0 * trampler.radius;
        const glm::dvec3 greatest = glm::max(from, to) + 2.0 * trampler.radius;
        if (greatest.x < 0 || greatest.z < 0 || least.x > size || least.z > size) continue;
        records_.push_back({from, trampler.radius, to, 0});
    }
}

std::optional<layout::TrampleUniforms> TrampleMap::advance(const Frame& frame, double elapsed,
                                                           const RenderSettings& settings) {
    const double texel_size = 2.0 * settings.trample_range / side;
    const glm::dvec3 steps(texel_size, height_step, texel_size);
    const glm::dvec3 origin = (glm::floor(to_glm(frame.focus) / steps) - glm::dvec3(side / 2, 0, side / 2)) * steps;
    gather(frame.tramplers, origin, texel_size * side);

    owed_ += std::max(elapsed, 0.0) / settings.trample_recovery;
    const double recovered = owed_ < least_recovery ? 0 : std::exchange(owed_, 0);
    strongest_ = records_.empty() ? strongest_ - recovered : 1;
    before_ = std::exchange(now_, {});
    if (strongest_ <= 0) return std::nullopt;
    now_ = {origin, texel_size};

    // A shift of a whole side reads nothing of the last map.
    const glm::dvec3 moved = origin - before_.origin;
    const auto shift = [&](double metres) {
        if (before_.texel_size != texel_size) return side;
        return static_cast<int>(std::clamp<double>(std::round(metres / texel_size), -side, side));
    };
    return layout::TrampleUniforms{.shift = {shift(moved.x), shift(moved.z)},
                                   .rise = static_cast<float>(moved.y),
                                   .recovered = static_cast<float>(std::min(recovered, 1.0)),
                                   .texel_size = static_cast<float>(texel_size),
                                   .trampler_count = static_cast<std::uint32_t>(records_.size()),
                                   .unused = {}};
}

}  // namespace sward::gpu
