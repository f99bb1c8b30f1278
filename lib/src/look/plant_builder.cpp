#include "look/plant_builder.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sward::detail {
namespace {

Vec3f plain(const Float3& v) { return {v.x, v.y, v.z}; }

/// Across and along, each from -1 to 1.
std::vector<Float2> corners_of(SpotShape outline) {
    switch (outline) {
        case SpotShape::peak: return {{-1, -1}, {1, -1}, {0, 1}};
        case SpotShape::wedge: return {{0, -1}, {1, 1}, {-1, 1}};
        case SpotShape::diamond: return {{0, -1}, {1, -0.1F}, {0, 1}, {-1, -0.1F}};
        case SpotShape::square: break;
    }
    return {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
}

/// Rows crowd towards the end of an arc that bends late.
float row_along(const Arc& arc, float v) { return arc.lateness >= 2 ? 1 - std::pow(1 - v, 1.8F) : v; }

}  // namespace

Float3 Arc::direction(float t) const {
    const float angle = radians(tilt + bend * std::pow(t, lateness));
    const float turn = radians(heading + twist * t);
    return {std::sin(angle) * std::sin(turn), std::cos(angle), std::sin(angle) * std::cos(turn)};
}

Float3 Arc::at(float t) const {
    const int steps = lateness > 1 ? 12 : 3;
    Float3 point = start;
    for (int step = 0; step < steps; ++step)
        point = point + direction(t * share(2 * step + 1, 2 * steps)) * (length * t * share(1, steps));
    return point;
}

Float3 Arc::across(float t, float degrees) const {
    const float turn = radians(heading + twist * t);
    const Float3 level{std::cos(turn), 0, -std::sin(turn)};
    return level * std::cos(radians(degrees)) + cross(direction(t), level) * std::sin(radians(degrees));
}

Arc Arc::continued(float further, float further_bend) const {
    return {at(1), further, heading + twist, tilt + bend, further_bend};
}

void Shoot::add_vertex(Stuff stuff, const Point& point, float u, float v) {
    MeshPart& part = part_of(stuff);
    part.vertices.push_back({plain(point.core + point.offset),
                             plain(point.normal * (1 / length(point.normal))),
                             {u, 1 - v},
                             {point.colour.x, point.colour.y, point.colour.z}});
    part.spreads.push_back({plain(point.offset), plain(point.axis)});
}

void Shoot::add_lattice(Stuff stuff, const Lattice& lattice, const Shape& shape) {
    MeshPart& part = part_of(stuff);
    std::uint32_t below = 0;
    std::uint32_t below_step = 0;
    for (int row = 0; row <= lattice.rows; ++row) {
        const auto first = static_cast<std::uint32_t>(part.vertices.size());
        const bool is_point = row == 0 ? lattice.starts_pointed : row == lattice.rows && lattice.ends_pointed;
        const float v = share(row, lattice.rows);
        for (int column = 0; column <= (is_point ? 0 : lattice.columns); ++column) {
            const float u = is_point ? 0.5F : share(column, lattice.columns);
            add_vertex(stuff, shape(u, v), u, v);
        }
        const std::uint32_t step = is_point ? 0 : 1;
        for (std::uint32_t i = 0; row > 0 && i < static_cast<std::uint32_t>(lattice.columns); ++i) {
            const std::uint32_t low = below + i * below_step;
            const std::uint32_t high = first + i * step;
            if (below_step != 0) part.indices.insert(part.indices.end(), {low, low + 1, high});
            if (step != 0) part.indices.insert(part.indices.end(), {high, low + below_step, high + 1});
        }
        below = first;
        below_step = step;
    }
}

void Shoot::add_sheet(Stuff stuff, const Lattice& lattice, const Shape& shape) {
    const auto position = [&](float u, float v) {
        const Point point = shape(u, v);
        return point.core + point.offset;
    };
    add_lattice(stuff, lattice, [&](float u, float v) {
        constexpr float step = 0.02F;
        // A pointed end has no slope across it.
        const float inner = std::clamp(v, 0.06F, 0.94F);
        const Float3 here = position(u, inner);
        Point point = shape(u, v);
        point.normal = cross((position(u + step, inner) - here) * 1e3F, (position(u, inner + step) - here) * 1e3F);
        return point;
    });
}

void Shoot::add_stem(const Arc& arc, const Strip& strip) {
    if (level_ == 0) {
        std::vector<Ring> rings;
        for (int row = 0; row <= strip.segments; ++row) {
            const float t = row_along(arc, share(row, strip.segments));
            // Three sides show 0.83 of their circle's width.
            rings.push_back({t, 0.6F * blend(strip.width, strip.tip_width, t), strip.shades.at(t)});
        }
        add_body(Stuff::solid, arc, 3, rings);
    } else if (level_ == 1) {
        add_ribbon(Stuff::solid, arc, strip);
    } else {
        add_ribbon(Stuff::solid, arc, {0, strip.width, strip.shades, 1});
    }
}

void Shoot::add_ribbon(Stuff stuff, const Arc& arc, const Strip& strip) {
    add_lattice(stuff, {strip.segments, 1, strip.width == 0, strip.tip_width == 0}, [&](float u, float row) {
        const float v = row_along(arc, row);
        // One segment follows the chord, which is the way that the arc runs half-way along.
        const float along = strip.segments == 1 ? 0.5F : v;
        const Float3 side = arc.across(along, 35);
        const Float3 axis = arc.direction(along);
        return Point{arc.at(v), side * ((u - 0.5F) * blend(strip.width, strip.tip_width, v)), strip.shades.at(v),
                     cross(side, axis), axis};
    });
}

void Shoot::add_body(Stuff stuff, const Arc& arc, int sides, std::span<const Ring> rings) {
    const std::size_t last = rings.size() - 1;
    const Lattice lattice{static_cast<int>(last), sides, rings.front().radius == 0, rings.back().radius == 0};
    add_lattice(stuff, lattice, [&](float u, float v) {
        const auto row = static_cast<std::size_t>(std::lround(v * static_cast<float>(last)));
        const Ring& ring = rings[row];
        const Ring& before = rings[row == 0 ? 0 : row - 1];
        const Ring& after = rings[std::min(row + 1, last)];
        const Float3 outward = arc.across(ring.t, 360 * u);
        const float rise = ring.radius > 0 ? (after.t - before.t) * arc.length : 0;
        return Point{arc.at(ring.t), outward * ring.radius, ring.colour,
                     outward * rise + arc.direction(ring.t) * (before.radius - after.radius)};
    });
}

void Shoot::add_leaf(const Arc& midrib, const Leaf& leaf) {
    const bool is_folded = leaf.rows > 2;
    add_sheet(Stuff::leaf, {leaf.rows, is_folded ? 2 : 1, leaf.rows > 1, true}, [&](float u, float v) {
        const float outline = leaf.rows > 1 ? std::sin(radians(180 * v * (1.25F - 0.25F * v))) : 1 - v;
        const float aside = (u - 0.5F) * leaf.width * outline;
        const float roll = 50 * std::sin(midrib.heading) * v;
        const Float3 fold = midrib.across(v, roll - 90) * (is_folded ? 0.5F * std::abs(aside) : 0);
        // The midrib is the paler.
        return Point{midrib.at(v), midrib.across(v, roll) * aside + fold,
                     leaf.shades.at(v) * (is_folded ? 1.15F - 0.6F * std::abs(u - 0.5F) : 1)};
    });
}

void Shoot::add_petal(Stuff stuff, const Arc& stem, const Petal& petal) {
    const Float3 centre = stem.at(1);
    const Float3 axis = stem.direction(1);
    add_sheet(stuff, {petal.rows, petal.columns, true, petal.tip_span == 0}, [&](float u, float row) {
        // A last row that is short rounds the tip.
        const float v = stuff == Stuff::picture ? row : row * (1.7F - 0.7F * row);
        const float aside = 2 * u - 1;
        const bool is_rounded = stuff != Stuff::picture && petal.columns > 1;
        const float out = v * (is_rounded ? 1 - 0.16F * aside * aside : 1);
        const float span = blend(petal.span, petal.tip_span, row * row * row);
        // Each lies a little over the next, as on a fan.
        const float lap = petal.rows > 1 ? 0.05F * petal.length * aside * v : 0;
        const float wave = petal.ruffle * v * v * std::sin(petal.turn + 4.4F * aside);
        const float rise = out * out * (petal.depth - petal.droop * out * out) + lap + wave;
        const float reach = petal.length * out * (1.45F - 0.45F * out) - lap - wave;
        return Point{centre, stem.across(1, petal.turn + 0.5F * span * aside) * reach + axis * rise,
                     petal.shades.at(std::min(1.5F * v, 1.0F))};
    });
}

void Shoot::add_spot(Stuff stuff, SpotShape outline, const Spot& spot) {
    MeshPart& part = part_of(stuff);
    const auto first = static_cast<std::uint32_t>(part.vertices.size());
    const Float3 aside = cross(spot.axis, {0.36F, 0.1F, 0.93F});
    const Float3 side = aside * (1 / length(aside));
    for (const Float2 corner : corners_of(outline)) {
        const Float2 uv = (corner + Float2{1, 1}) * 0.5F;
        const Float3 offset = side * (0.5F * spot.width * corner.x) + spot.axis * (0.5F * spot.length * corner.y);
        add_vertex(stuff, {spot.centre, offset, spot.shades.at(uv.y), cross(side, spot.axis), spot.axis}, uv.x, uv.y);
    }
    for (std::uint32_t next = first + 2; next < part.vertices.size(); ++next)
        part.indices.insert(part.indices.end(), {first, next - 1, next});
}

void Shoot::finish(MeshLevel& into) {
    for (std::uint32_t material = 0; material < parts_.size(); ++material) {
        MeshPart& part = parts_.at(material);
        part.material = material;
        part.variant = variant_;
        if (!part.indices.empty()) into.parts.push_back(std::move(part));
    }
}

}  // namespace sward::detail
