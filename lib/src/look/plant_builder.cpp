#include "look/plant_builder.hpp"

#include <cmath>

namespace sward::detail {
namespace {

float share(int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); }

/// A direction across an arc, `degrees` around it from the level one.
Float3 across(const Arc& arc, float t, float degrees) {
    const Float3 level{std::cos(radians(arc.heading)), 0.0F, -std::sin(radians(arc.heading))};
    return level * std::cos(radians(degrees)) + cross(arc.direction(t), level) * std::sin(radians(degrees));
}

std::uint32_t add_vertex(MeshPart& part, const Float3& position, const Float3& normal, std::array<float, 2> uv,
                         Rgb colour) {
    const Float3 unit = normal * (1 / length(normal));
    part.vertices.push_back({{position.x, position.y, position.z}, {unit.x, unit.y, unit.z}, uv, colour});
    return static_cast<std::uint32_t>(part.vertices.size() - 1);
}

}  // namespace

Float3 Arc::direction(float t) const {
    const float angle = radians(tilt + bend * t);
    const float turn = radians(heading);
    return {std::sin(angle) * std::sin(turn), std::cos(angle), std::sin(angle) * std::cos(turn)};
}

Float3 Arc::at(float t) const {
    // A chord of a circle points the way that the arc does half-way along.
    const float half_angle = radians(bend * t) / 2.0F;
    const float shortening = std::abs(half_angle) > 1e-4F ? std::sin(half_angle) / half_angle : 1.0F;
    return start + direction(t / 2.0F) * (length * t * shortening);
}

Arc Arc::continued(float further, float further_bend) const {
    return {at(1.0F), further, heading, tilt + bend, further_bend};
}

void add_strip(MeshPart& part, const Arc& arc, const Strip& strip) {
    for (int plane = 0; plane < strip.planes; ++plane) {
        const float around = 35.0F + 180.0F * share(plane, strip.planes);
        for (int row = 0; row <= strip.segments; ++row) {
            const float t = share(row, strip.segments);
            const Float3 half = across(arc, t, around) * (0.5F * blend(strip.width, strip.tip_width, t));
            // Normals that lean outwards and up light a flat strip as if it were round.
            const Float3 up{0.0F, length(half) * 1.5F + 1e-5F, 0.0F};
            const std::uint32_t left = add_vertex(part, arc.at(t) - half, up - half, {0.0F, 1.0F - t}, strip.colour);
            add_vertex(part, arc.at(t) + half, up + half, {1.0F, 1.0F - t}, strip.colour);
            if (row > 0) part.indices.insert(part.indices.end(), {left - 2, left - 1, left, left, left - 1, left + 1});
        }
    }
}

void add_cup(MeshPart& part, const Arc& stem, const Cup& cup) {
    const Rgb white{1.0F, 1.0F, 1.0F};
    const Float3 axis = stem.direction(1.0F);
    const auto sides = static_cast<std::uint32_t>(cup.sides);
    const std::uint32_t centre = add_vertex(part, stem.at(1.0F), axis, {0.5F, 0.5F}, white);
    for (int ring = 1; ring <= cup.rings; ++ring) {
        const float out = share(ring, cup.rings);
        for (int side = 0; side < cup.sides; ++side) {
            const float degrees = 360.0F * share(side, cup.sides);
            const Float3 outward = across(stem, 1.0F, degrees);
            const Float3 position =
                stem.at(1.0F) + outward * (cup.radius * out * (1.3F - 0.3F * out)) + axis * (cup.depth * out * out);
            const std::uint32_t vertex = add_vertex(
                part, position, axis * cup.radius - outward * (cup.depth * out),
                {0.5F + 0.5F * out * std::cos(radians(degrees)), 0.5F + 0.5F * out * std::sin(radians(degrees))},
                white);
            const std::uint32_t next = side + 1 < cup.sides ? vertex + 1 : vertex + 1 - sides;
            if (ring == 1) {
                part.indices.insert(part.indices.end(), {centre, vertex, next});
            } else {
                part.indices.insert(part.indices.end(),
                                    {vertex - sides, vertex, next, vertex - sides, next, next - sides});
            }
        }
    }
}

}  // namespace sward::detail
