// The few shapes that the built-in plants are made of.
#pragma once

#include "look/small_vectors.hpp"
#include "sward/mesh.hpp"

namespace sward::detail {

/// An arc in an upright plane. Metres and degrees.
struct Arc {
    Float3 start;
    float length = 1.0F;
    float heading = 0.0F;  ///< Of its plane, about +y.
    float tilt = 0.0F;     ///< From straight up, at the start.
    float bend = 0.0F;     ///< Further tilt by the end.

    /// `t` runs from 0 to 1.
    [[nodiscard]] Float3 at(float t) const;
    [[nodiscard]] Float3 direction(float t) const;
    /// The arc that carries on from the end of this one.
    [[nodiscard]] Arc continued(float further, float further_bend) const;
};

struct Strip {
    float width = 0.01F;
    float tip_width = 0.01F;
    Rgb colour{1.0F, 1.0F, 1.0F};
    int segments = 1;
    int planes = 1;  ///< That cross along the arc, so that it has a width from every side.
};

/// Flat strips along an arc. Each shows the whole texture, with its bottom edge at the start.
void add_strip(MeshPart& part, const Arc& arc, const Strip& strip);

struct Cup {
    float radius = 0.03F;
    float depth = 0.0F;
    int sides = 4;
    int rings = 1;
};

/// A bowl that opens along the end of an arc, and shows the disc inside the texture.
void add_cup(MeshPart& part, const Arc& stem, const Cup& cup);

}  // namespace sward::detail
