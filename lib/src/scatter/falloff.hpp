// An exclusion's falloff is a cap on the weight. Grass then thins and shortens as it does where its paint ends.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "ground/layer.hpp"
#include "sward/placement.hpp"

namespace sward::detail {

/// The most weight that a type has, at a share of the way from a shape to the end of its falloff.
class FalloffCurve {
public:
    /// It rises from where nothing grows to full weight, and crosses the window no sooner than the knee.
    explicit FalloffCurve(Range window)
        : low_(window.min),
          first_slope_(std::min((window.max - window.min) / knee, 1 - window.min)),
          last_slope_((1 - low_ - first_slope_ * knee) / (1 - knee)) {}

    double at(double share) const {
        if (share >= 1) return 1;
        share = std::max(share, 0.0);
        return share < knee ? low_ + first_slope_ * share : 1 - last_slope_ * (1 - share);
    }
    /// From the true distance, for a point outside the shape.
    double at(const Area& area, Vec2d point) const;

private:
    static constexpr double knee = 0.75;

    double low_;
    double first_slope_;
    double last_slope_;
};

/// The caps of all the areas that share a size of texel, under some steps of a cell. The texels lie on one lattice for
/// the whole world, and each depends only on the areas that reach it, so any two of these agree where they overlap.
class FalloffLayer {
public:
    FalloffLayer(const Placement& placement, Cell cell, const Window& steps, double texel, std::span<const Area> areas);
    FalloffLayer(const FalloffLayer&) = delete;
    FalloffLayer& operator=(const FalloffLayer&) = delete;

    double texel() const { return layer_.x.spacing; }
    LayerFootprint footprint() const { return footprint_; }

private:
    void draw(const Area& area, const FalloffCurve& curve);

    std::vector<std::uint8_t> caps_;
    Layer layer_;
    LayerFootprint footprint_;
};

}  // namespace sward::detail
