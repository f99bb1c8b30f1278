#include "scheduler/cells/tiers.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scheduler/support.hpp"

namespace sward::detail {

float rank_limit_of(Tier tier) {
    const int step = static_cast<int>(tier);
    return std::ldexp(step % 2 == 0 ? 1.0F : std::numbers::sqrt2_v<float> / 2, -(step / 2));
}

TierLadder::TierLadder(const Thinning& thinning, std::uint32_t slots_per_side, double guard_band, double discard_band)
    : thinning_(thinning), guard_band_(guard_band), discard_band_(discard_band) {
    if (thinning.power == 0) return;
    // Below this a patch costs more in records than in plants.
    constexpr double fewest_candidates = 16;
    constexpr double beyond_the_world = 4 * limits::max_coordinate;
    const double slots = static_cast<double>(slots_per_side) * slots_per_side;
    for (std::size_t step = 1; step < tier_count; ++step) {
        const double limit = rank_limit_of(Tier{static_cast<std::uint8_t>(step)});
        const double from = thinning.distance * std::pow(limit, -1 / thinning.power);
        if (slots * limit < fewest_candidates || !(from < beyond_the_world)) break;
        from_[step] = from;
        thinnest_ = step;
    }
}

double TierLadder::rank_needed(double distance) const {
    return distance <= thinning_.distance ? 1 : std::pow(thinning_.distance / distance, thinning_.power);
}

Tier TierLadder::first(double distance) const {
    std::size_t step = thinnest_;
    while (step > 0 && distance < from_[step] * guard_band_) --step;
    return Tier{static_cast<std::uint8_t>(step)};
}

Tier TierLadder::after(Tier tier, double distance) const {
    auto step = static_cast<std::size_t>(tier);
    if (step > thinnest_ || distance < from_[step] * guard_band_) return first(distance);
    while (step < thinnest_ && distance > from_[step + 1] * discard_band_) ++step;
    return Tier{static_cast<std::uint8_t>(step)};
}

double TierLadder::leeway(Tier tier, double distance) const {
    const auto step = static_cast<std::size_t>(tier);
    if (step > thinnest_) return -1;
    return std::min(step > 0 ? distance - from_[step] * guard_band_ : unlimited,
                    step < thinnest_ ? from_[step + 1] * discard_band_ - distance : unlimited);
}

}  // namespace sward::detail
