// How tall a plant grows, and how its colour varies. The renderer and the core both compile this file, so it keeps to what GLSL 3.30
// and C++ share. It follows instance.glsl.

#ifndef SWARD_SHARED
#define SWARD_SHARED
#endif

// A place on the lattice of clumps, whose unit is the look's clump_size and whose origin is the world's.
struct SwardClumpPoint {
    int x;
    int z;
    float fraction_x;
    float fraction_z;
};

struct SwardClump {
    float outward_x;  // from its centre to the point, in clump sizes
    float outward_z;
    uint hash;
};

// Noise that is smooth over many clumps.
struct SwardDrift {
    float height;   // mostly from 0 to 1
    float dryness;  // the finer octaves of sward_dry_drift, around 0
};

SWARD_SHARED SwardClumpPoint sward_clump_point(int x, int z, float offset_x, float offset_z) {
    SwardClumpPoint point;
    point.x = x + int(floor(offset_x));
    point.z = z + int(floor(offset_z));
    point.fraction_x = offset_x - floor(offset_x);
    point.fraction_z = offset_z - floor(offset_z);
    return point;
}

// The clump whose centre is in the square (x, z) squares away from the point's.
SWARD_SHARED SwardClump sward_clump_beside(SwardClumpPoint point, int x, int z) {
    uint hash = sward_mix32(sward_mix32(uint(point.x + x) + 0x632be5abu) + uint(point.z + z));
    SwardClump clump;
    clump.outward_x = point.fraction_x - float(x) - float(hash & 0xffffu) * (1.0f / 65535.0f);
    clump.outward_z = point.fraction_z - float(z) - float(hash >> 16) * (1.0f / 65535.0f);
    clump.hash = hash;
    return clump;
}

// A byte each, lowest first: height, direction, brightness, dryness.
SWARD_SHARED uint sward_clump_draws(uint hash) { return sward_mix32(hash + 1u); }

SWARD_SHARED SwardClump sward_nearest_clump(SwardClumpPoint point) {
    SwardClump nearest = sward_clump_beside(point, -1, -1);
    float least = nearest.outward_x * nearest.outward_x + nearest.outward_z * nearest.outward_z;
    for (int i = 1; i < 9; ++i) {
        SwardClump clump = sward_clump_beside(point, i % 3 - 1, i / 3 - 1);
        float squared = clump.outward_x * clump.outward_x + clump.outward_z * clump.outward_z;
        if (squared < least) {
            least = squared;
            nearest = clump;
        }
    }
    return nearest;
}

// What one corner of a triangle adds: a random height and slope, which fade out by the opposite side. `s` and `t` run
// from the corner along two sides.
SWARD_SHARED float sward_drift_corner(uint u, uint v, uint octave, float s, float t) {
    uint bits = (u & 0xffffu) * 0x9e3779b1u + (v & 0xffffu) * 0x85ebca77u + octave;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13)) * 0x297a2d39u;
    float x = s + 0.5f * t;
    float z = 0.866f * t;
    float near_it = max(0.75f - x * x - z * z, 0.0f);
    return near_it * near_it * near_it *
           ((float(int(bits >> 24)) - 127.5f) * x + (float(int((bits >> 16) & 255u)) - 127.5f) * z +
            (float(int((bits >> 8) & 255u)) - 127.5f) * 0.26f);
}

// Noise with a mean of 0 and a deviation of 1, on triangles whose sides are about 2^octave / 7 units. Each octave's are
// turned another way, by whole numbers, so no direction stands out and it is as exact far from the origin as near it.
// It fades to 0 as samples that are `spacing` units apart become too few to show it.
SWARD_SHARED float sward_drift_octave(SwardClumpPoint point, uint octave, float spacing) {
    float per_unit = 1.0f / float(1 << int(octave));
    float seen = min(2.0f - 24.0f * spacing * per_unit, 1.0f);
    if (seen <= 0.0f) return 0.0f;
    uint turn = octave & 3u;
    int ux = turn == 0u ? 7 : turn == 1u ? 2 : turn == 2u ? 8 : 5;
    int uz = turn == 0u ? -4 : turn == 1u ? 8 : turn == 2u ? 2 : 6;
    int vx = turn == 0u ? 0 : turn == 1u ? 6 : turn == 2u ? -6 : -8;
    int vz = turn == 0u ? 8 : turn == 1u ? -6 : turn == 2u ? 6 : 1;
    uint u = uint(ux) * uint(point.x) + uint(uz) * uint(point.z);
    uint v = uint(vx) * uint(point.x) + uint(vz) * uint(point.z);
    uint within = (1u << octave) - 1u;
    float s = (float(int(u & within)) + float(ux) * point.fraction_x + float(uz) * point.fraction_z) * per_unit;
    float t = (float(int(v & within)) + float(vx) * point.fraction_x + float(vz) * point.fraction_z) * per_unit;
    SwardClumpPoint place = sward_clump_point(int(u >> octave), int(v >> octave), s, t);
    u = uint(place.x);
    v = uint(place.z);
    s = place.fraction_x;
    t = place.fraction_z;
    int upper = int(s + t);
    return 0.127f * seen *
           (sward_drift_corner(u + 1u, v, octave, s - 1.0f, t) + sward_drift_corner(u, v + 1u, octave, s, t - 1.0f) +
            sward_drift_corner(u + uint(upper), v + uint(upper), octave, s - float(upper), t - float(upper)));
}

// `spacing` is in clumps, and 0 for a plant.
SWARD_SHARED SwardDrift sward_drift_at(SwardClumpPoint point, float spacing) {
    float fine = sward_drift_octave(point, 6u, spacing);
    float broad = sward_drift_octave(point, 7u, spacing);
    SwardDrift drift;
    drift.height = 0.5f + 0.11f * fine + 0.1f * broad;
    drift.dryness = 0.04f * (fine - broad);
    return drift;
}

// A plant's size is its instance's scale times these four factors. Their first arguments are fields of its Look.

SWARD_SHARED float sward_clump_factor(float clump_height, float clump_draw, float drift) {
    return 1.0f + clump_height * (0.55f * (2.0f * clump_draw - 1.0f) + 0.45f * clamp(4.0f * drift - 2.0f, -1.0f, 1.0f));
}

SWARD_SHARED float sward_own_factor(float height_variation, float draw) {
    return 1.0f + height_variation * (2.0f * draw - 1.0f);
}

// For blades only.
SWARD_SHARED float sward_rim_factor(float tufting, float outward) {
    return 1.0f - tufting * 0.6f * smoothstep(0.15f, 0.8f, outward);
}

SWARD_SHARED float sward_edge_factor(float edge_height, float weight) {
    return mix(edge_height, 1.0f, smoothstep(0.1f, 0.9f, weight));
}

// A blade's tilt at its root in still air, and how much further its tip tilts, in radians.

SWARD_SHARED float sward_blade_lean(float lean, float tufting, float draw, float outward) {
    return lean * (0.3f + 1.4f * draw) + tufting * 0.45f * outward;
}

SWARD_SHARED float sward_blade_curve(float curve, float draw) { return curve * (0.25f + 1.5f * draw); }

// How far a mesh leans, in the unit of `tilt`.
SWARD_SHARED float sward_mesh_tilt(float tilt, float draw) { return tilt * draw; }

// How a plant differs from its neighbours in width and colour.

SWARD_SHARED float sward_width_factor(float tint) { return 0.75f + 0.5f * tint; }

SWARD_SHARED float sward_brightness(float colour_variation, float tint, float clump_colour, float clump_draw) {
    return 1.0f + colour_variation * (2.0f * tint - 1.0f) + clump_colour * (clump_draw - 0.5f);
}

// Short blades stand in the shade of tall ones.
SWARD_SHARED float sward_stature_shade(float stature) { return clamp(0.1f + 0.92f * stature, 0.5f, 1.25f); }
// Against that of a stature of 1, at which a mesh has its own colours.
SWARD_SHARED float sward_relative_shade(float stature) { return sward_stature_shade(stature) / sward_stature_shade(1.0f); }

SWARD_SHARED float sward_dry_drift(SwardClumpPoint point, float spacing, SwardDrift drift) {
    return 0.5f + drift.dryness + 0.075f * (sward_drift_octave(point, 8u, spacing) + sward_drift_octave(point, 9u, spacing));
}

// How far a blade's tip takes the dry colour.
SWARD_SHARED float sward_dryness(float dryness, float drift, float clump_colour, float clump_draw) {
    float drifted = (drift - 0.5f) * 3.2f + (clump_draw - 0.5f) * clump_colour * 1.5f;
    return clamp(dryness + drifted * sqrt(dryness * (1.0f - dryness)), 0.0f, 1.0f);
}

SWARD_SHARED bool sward_is_dead(float dryness, float draw) { return draw < dryness * 0.2f; }

// How far a mesh takes the wash colour. Plants turn one by one, so that a few flowers open early and last late.
SWARD_SHARED float sward_wash(float wash, float draw) { return clamp((wash * 1.4f - draw) * 2.5f, 0.0f, 1.0f); }

// How pale with ash a burn is, as sward_condition_colour takes it. The unit of the point and the spacing is a texel of the condition.
SWARD_SHARED float sward_ash_drift(SwardClumpPoint point, float spacing) {
    float drift = 0.8f * sward_drift_octave(point, 7u, spacing) + 0.6f * sward_drift_octave(point, 9u, spacing);
    // A sample that stands for much ground has both kinds in it.
    float blur = 0.7f + min(spacing * 0.02f, 1.0f);
    return 0.02f + 0.26f * smoothstep(0.5f - blur, 0.5f + blur, drift);
}
