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

// Noise that is smooth over many clumps, from 0 to 1.
struct SwardDrift {
    float height;
    float fine;            // an octave that other drifts may use
    SwardClumpPoint bent;  // where they read their coarser octaves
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

SWARD_SHARED float sward_drift_corner(int x, int z) {
    uint bits = (uint(x) & 255u) * 0x9e3779b1u + (uint(z) & 255u) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13)) * 0x297a2d39u;
    return float(bits >> 8) * (1.0f / 16777216.0f);
}

// Value noise with a wavelength of 2^octave clumps.
SWARD_SHARED float sward_drift_octave(SwardClumpPoint point, int octave, int shift_x, int shift_z) {
    int x = point.x + shift_x;
    int z = point.z + shift_z;
    float s = (float(x & ((1 << octave) - 1)) + point.fraction_x) / float(1 << octave);
    float t = (float(z & ((1 << octave) - 1)) + point.fraction_z) / float(1 << octave);
    s = s * s * (3.0f - 2.0f * s);
    t = t * t * (3.0f - 2.0f * t);
    x >>= octave;
    z >>= octave;
    return mix(mix(sward_drift_corner(x, z), sward_drift_corner(x + 1, z), s),
               mix(sward_drift_corner(x, z + 1), sward_drift_corner(x + 1, z + 1), s), t);
}

SWARD_SHARED SwardDrift sward_drift_at(SwardClumpPoint point) {
    // The finer octave bends the coarser ones, which hides their square lattice.
    float fine = sward_drift_octave(point, 2, 1, 402);
    SwardDrift drift;
    drift.fine = sward_drift_octave(point, 2, 602, 3);
    drift.bent =
        sward_clump_point(point.x, point.z, point.fraction_x + fine * 7.0f, point.fraction_z + drift.fine * 7.0f);
    drift.height = 0.45f * fine + 0.55f * sward_drift_octave(drift.bent, 3, 803, 5);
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

SWARD_SHARED float sward_dry_drift(SwardDrift drift) {
    return 0.2f * drift.fine + 0.35f * sward_drift_octave(drift.bent, 3, 5, 1203) +
           0.45f * sward_drift_octave(drift.bent, 5, 11, 2019);
}

// How far a blade's tip takes the dry colour.
SWARD_SHARED float sward_dryness(float dryness, float drift, float clump_colour, float clump_draw) {
    float drifted = (drift - 0.5f) * 3.2f + (clump_draw - 0.5f) * clump_colour * 1.5f;
    return clamp(dryness + drifted * sqrt(dryness * (1.0f - dryness)), 0.0f, 1.0f);
}

SWARD_SHARED bool sward_is_dead(float dryness, float draw) { return draw < dryness * 0.2f; }

// How far a mesh takes the wash colour. Plants turn one by one, so that a few flowers open early and last late.
SWARD_SHARED float sward_wash(float wash, float draw) { return clamp((wash * 1.4f - draw) * 2.5f, 0.0f, 1.0f); }
