#include "scheduler/cells/tiers.hpp"

#include <algorithm>
#include <cmath>

#include "scheduler/support.hpp"

namespace sward::detail {

float rank_limit_of(Tier tier) {
    // Three steps to each halving down to a quarter, and two down to a sixteenth.
    constexpr std::array first_steps{1.0F,           0.79370052598F, 0.62996052495F, 0.5F,
                                     0.39685026299F, 0.31498026247F, 0.25F,          0.17677669530F,
                                     0.125F,         0.08838834765F, 0.0625F};
    const auto step = static_cast<std::size_t>(tier);
    return step < first_steps.size() ? first_steps[step]
                                     : std::ldexp(first_steps.back(), -static_cast<int>(step + 1 - first_steps.size()));
}

TierLadder::TierLadder(const Thinning& thinning, std::uint32_t candidates, double guard_band, double discard_band)
    : thinning_(thinning), guard_band_(guard_band), discard_band_(discard_band) {
    if (thinning.power == 0) return;
    // Below this a patch costs more in records than in plants.
    constexpr double fewest_candidates = 16;
    constexpr double beyond_the_world = 4 * limits::max_coordinate;
    for (std::size_t step = 1; step < tier_count; ++step) {
        const double limit = rank_limit_of(Tier{static_cast<std::uint8_t>(step)});
        const double from = thinning.distance * std::pow(limit, -1 / thinning.power);
        if (candidates * limit < fewest_candidates || !(from < beyond_the_world)) break;
        from_[step] = from;
        thinnest_ = step;
    }
}

// A band buys time, which takes metres and not a share of the distance. Far rings are large, so theirs are narrow.
double TierLadder::beyond(std::size_t step, double band) const {
    constexpr double least_base = 24;
    return from_[step] + (band - 1) * std::max(from_[step] / 4, least_base);
}

double TierLadder::rank_needed(double distance) const {
    return distance <= thinning_.distance ? 1 : std::pow(thinning_.distance / distance, thinning_.power);
}

Tier TierLadder::first(double distance) const {
    std::size_t step = thinnest_;
    while (step > 0 && distance < beyond(step, guard_band_)) --step;
    return Tier{static_cast<std::uint8_t>(step)};
}

Tier TierLadder::after(Tier tier, double distance) const {
    auto step = static_cast<std::size_t>(tier);
    if (step > thinnest_ || distance < beyond(step, guard_band_)) return first(distance);
    while (step < thinnest_ && distance > beyond(step + 1, discard_band_)) ++step;
    return Tier{static_cast<std::uint8_t>(step)};
}

double TierLadder::leeway(Tier tier, double distance) const {
    const auto step = static_cast<std::size_t>(tier);
    const double grace = (guard_band_ - 1) / 2;
    return std::min(step > 0 ? distance - beyond(step, guard_band_ - grace) : unlimited,
                    step < thinnest_ ? beyond(step + 1, discard_band_ + grace) - distance : unlimited);
}

}  // namespace sward::detail
