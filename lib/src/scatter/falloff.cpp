#include "scatter/falloff.hpp"

#include <cmath>

#include "ground/outline.hpp"

namespace sward::detail {
namespace {

double coordinate_in(const Lattice& lattice, std::int32_t sample) { return (lattice.first + sample) * lattice.spacing; }

Interval samples_between(const Lattice& lattice, double a, double b, double margin) {
    const auto after = [&](double coordinate) {
        return static_cast<std::int32_t>(
            std::clamp(std::ceil(lattice.position_of(coordinate)), 0.0, 1.0 * lattice.samples));
    };
    return {after(std::min(a, b) - margin), after(std::max(a, b) + margin)};
}

}  // namespace

double FalloffCurve::at(const Area& area, Vec2d point) const {
    if (area.falloff() == 0) return 1;
    double nearest = HUGE_VAL;
    Outline::of(area).any_edge({point, point}, [&](Vec2d a, Vec2d b) {
        nearest = std::min(nearest, squared_distance(point, a, b));
        return false;
    });
    return at((std::sqrt(nearest) - Outline::of(area).chain.radius) / area.falloff());
}

FalloffLayer::FalloffLayer(const Placement& placement, Cell cell, const Window& steps, double texel,
                           std::span<const Area> areas)
    : layer_{.x = {.spacing = texel}, .z = {.spacing = texel}} {
    const LayerFootprint endless = LayerFootprint::of(layer_, placement.grid, cell);
    const auto cut = [](Lattice& lattice, Interval squares) {
        lattice.first = squares.begin;
        lattice.samples = static_cast<std::uint32_t>(squares.size()) + 1;
    };
    cut(layer_.x, endless.x.quads_under(steps.x));
    cut(layer_.z, endless.z.quads_under(steps.z));
    caps_.assign(std::size_t{layer_.x.samples} * layer_.z.samples, 255);
    layer_.weights = {caps_.data(), 1, static_cast<std::ptrdiff_t>(layer_.x.samples)};
    footprint_ = LayerFootprint::of(layer_, placement.grid, cell);

    const FalloffCurve curve(placement.weight);
    for (const Area& area : areas) {
        if (Outline::of(area).falloff_texel == texel) draw(area, curve);
    }
}

void FalloffLayer::draw(const Area& area, const FalloffCurve& curve) {
    const Outline& outline = Outline::of(area);
    const auto cap_at = [&](double share) { return static_cast<std::uint8_t>(std::ceil(255 * curve.at(share))); };
    const std::uint8_t lowest = cap_at(0);
    // No root outside a shape reads a texel that is deeper in it than this, so those may hold anything.
    const double depth = outline.chain.closed ? 1.5 * texel() : 0;
    const auto point_at = [this](std::int32_t i, std::int32_t j) {
        return Vec2d{coordinate_in(layer_.x, i), coordinate_in(layer_.z, j)};
    };
    const Rect all{point_at(0, 0),
                   point_at(static_cast<std::int32_t>(layer_.x.samples), static_cast<std::int32_t>(layer_.z.samples))};
    const double reach = std::max(outline.chain.radius + outline.falloff, depth) + hair;
    outline.any_edge(all, [&](Vec2d a, Vec2d b) {
        const Interval columns = samples_between(layer_.x, a.x, b.x, reach);
        const Interval rows = samples_between(layer_.z, a.z, b.z, reach);
        for (std::int32_t j = rows.begin; j < rows.end; ++j) {
            std::uint8_t* const row = caps_.data() + j * layer_.weights.row_stride;
            for (std::int32_t i = columns.begin; i < columns.end; ++i) {
                if (row[i] == lowest) continue;
                const double squared = squared_distance(point_at(i, j), a, b);
                if (squared > reach * reach) continue;
                const double distance = std::sqrt(squared);
                const bool inside = distance < depth && area.contains(point_at(i, j));
                row[i] =
                    std::min(row[i], inside ? lowest : cap_at((distance - outline.chain.radius) / outline.falloff));
            }
        }
        return false;
    });
}

}  // namespace sward::detail
