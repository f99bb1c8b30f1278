#include "motion/wind_field.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/to_glm.hpp"

namespace sward::gpu {
namespace {

struct Layer {
    glm::dvec2 frequency;
    double speed;  ///< Of the wind's gust speed. Layers that slide over one another keep the pattern changing.
};

std::array<Layer, 3> layers() {
    return {{{layout::sward_large_gusts, 1.0}, {layout::sward_small_gusts, 1.25}, {layout::sward_swell, 0.55}}};
}

double wrapped(double value, double period) { return value - std::floor(value / period) * period; }

glm::dvec2 wrapped(const glm::dvec2& cycles) {
    return {wrapped(cycles.x, layout::gust_period), wrapped(cycles.y, layout::gust_period)};
}

glm::dvec2 heading_of(const Wind& wind) {
    const double angle = wind.direction * std::numbers::pi / 180;
    return {std::sin(angle), -std::cos(angle)};
}

}  // namespace

glm::dvec2 WindField::in_gusts(double x, double z) const {
    const glm::dvec2 along = heading_of(wind_) / double{wind_.gust_size};
    return {x * along.x + z * along.y, z * along.x - x * along.y};
}

void WindField::advance(const Frame& frame) {
    const Wind& wind = frame.wind;
    const Vec3d& focus = frame.focus;
    const glm::dvec2 focus_before = in_gusts(focus.x, focus.z);
    wind_ = wind;
    const glm::dvec2 pivot = started_ ? focus_before - in_gusts(focus.x, focus.z) : glm::dvec2(0);
    const double travel = (frame.time - time_) * wind.gust_speed / wind.gust_size;
    for (std::size_t i = 0; i < shifts_.size(); ++i) {
        const Layer layer = layers()[i];
        shifts_[i] = wrapped(shifts_[i] + (pivot - glm::dvec2(travel * layer.speed, 0)) * layer.frequency);
    }
    std::ranges::copy(frame.gusts, local_gusts_.begin());
    local_gust_count_ = static_cast<std::uint32_t>(frame.gusts.size());
    time_ = frame.time;
    started_ = true;
}

void WindField::write_local_gusts(layout::Motion& motion, std::span<layout::LocalGustRecord> records,
                                  const glm::dvec3& origin) const {
    static_assert(layout::max_local_gusts == max_local_gusts);
    motion.local_gust_count = local_gust_count_;
    for (std::uint32_t i = 0; i < local_gust_count_; ++i) {
        const LocalGust& gust = local_gusts_[i];
        records[motion.first_local_gust + i] = {.centre = to_glm(gust.centre) - origin,
                                                .radius = gust.radius,
                                                .wind = to_glm(gust.wind),
                                                .inner_radius = gust.inner_radius,
                                                .outward = gust.outward,
                                                .swirl = gust.swirl,
                                                .turbulence = gust.turbulence,
                                                .unused = 0};
    }
}

void WindField::write(layout::Motion& motion, const glm::dvec3& origin) const {
    const auto at_origin = [&](std::size_t i) {
        return wrapped(shifts_[i] + in_gusts(origin.x, origin.z) * layers()[i].frequency);
    };
    const glm::dvec2 x_axis = in_gusts(1, 0);
    const glm::dvec2 z_axis = in_gusts(0, 1);
    const float amplitude = wind_.strength * wind_.gustiness * 0.8F;
    const float mean = wind_.strength * (1 - 0.3F * wind_.gustiness);
    motion.gusts[0] = glm::vec4(x_axis.x, z_axis.x, x_axis.y, z_axis.y);
    motion.gusts[1] = glm::vec4(at_origin(0), at_origin(1));
    motion.gusts[2] = glm::vec4(amplitude, mean, at_origin(2));
    motion.wind = glm::vec2(heading_of(wind_)) * wind_.strength;
    motion.flutter = wind_.flutter;
    motion.flutter_phase = static_cast<float>(wrapped(time_ / layout::flutter_period, 1));
}

}  // namespace sward::gpu
