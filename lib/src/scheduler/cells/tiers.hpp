#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sward/renderer.hpp"

namespace sward::detail {

/// How thinned a patch is. A higher tier is thinner: near steps are small, since those patches are large, and each
/// far one halves the plants, since those patches are many.
enum class Tier : std::uint8_t { full = 0 };
inline constexpr std::size_t tier_count = 28;

float rank_limit_of(Tier tier);

/// The tiers of one variety, by distance over the detail scale. A cell takes a denser tier a guard band before the
/// distance at which it is needed, and a thinner one a discard band beyond the distance from which it suffices.
class TierLadder {
public:
    /// With the full tier alone.
    TierLadder() = default;
    TierLadder(const Thinning& thinning, std::uint32_t candidates, double guard_band, double discard_band);

    bool thins() const { return thinnest_ > 0; }
    /// No distance beyond this changes a tier.
    double reach() const { return thins() ? beyond(thinnest_, discard_band_) : 0; }
    /// The renderer can draw the plants ranked below this.
    double rank_needed(double distance) const;

    Tier first(double distance) const;
    Tier after(Tier tier, double distance) const;
    /// By how much the distance can change before `after` has to be asked again. The answer may be half a guard band
    /// late, which lets a page of far cells sleep for many ticks.
    double leeway(Tier tier, double distance) const;

    bool operator==(const TierLadder&) const = default;

private:
    /// The distance from which a tier suffices, and a band more.
    double beyond(std::size_t step, double band) const;

    Thinning thinning_;
    double guard_band_ = 1;
    double discard_band_ = 1;
    std::size_t thinnest_ = 0;
    std::array<double, tier_count> from_{};  // the distance from which each tier suffices
};

}  // namespace sward::detail
