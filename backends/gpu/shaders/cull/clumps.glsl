// What neighbours share. It is found from the patch's own place on the lattice, never from the camera's, so a plant on
// the border of two clumps cannot flicker between them.

#include "cull/common.glsl"
#include "field.glsl"

struct Clump {
    vec2 outward;  // from its centre to the plant, in clump sizes
    vec4 draws;    // height, direction, brightness, dryness
    vec2 drifts;   // smooth over many clumps, from 0 to 1: height, dryness
};

uint hash_cell(ivec2 cell) { return sward_mix32(sward_mix32(uint(cell.x) + 0x632be5abu) + uint(cell.y)); }

// Noise with a wavelength of 2^octave clumps.
float drift(ivec2 cell, vec2 fraction, int octave, ivec2 shift) {
    cell += shift;
    return sward_noise(cell >> octave, (vec2(cell & ((1 << octave) - 1)) + fraction) / float(1 << octave));
}

// `blur` moves the plant a little, which interleaves clumps at their borders.
Clump clump_at(PatchRecord record, LookRecord look, vec2 local, vec2 blur) {
    vec2 point = record.clump_fraction + local / look.clump_size + blur;
    ivec2 cell = record.clump_cell + ivec2(floor(point));
    vec2 fraction = fract(point);

    vec2 outward = vec2(9.0);
    uint nearest = 0u;
    for (int z = -1; z <= 1; ++z) {
        for (int x = -1; x <= 1; ++x) {
            uint hash = hash_cell(cell + ivec2(x, z));
            vec2 candidate = fraction - vec2(x, z) - unpackUnorm2x16(hash);
            if (dot(candidate, candidate) < dot(outward, outward)) {
                outward = candidate;
                nearest = hash;
            }
        }
    }
    // The finer octave bends the coarser ones, which hides their square lattice.
    vec2 fine = vec2(drift(cell, fraction, 2, ivec2(1, 402)), drift(cell, fraction, 2, ivec2(602, 3)));
    vec2 bent = fraction + fine * 7.0;
    cell += ivec2(floor(bent));
    fraction = fract(bent);
    float height = 0.45 * fine.x + 0.55 * drift(cell, fraction, 3, ivec2(803, 5));
    float dryness = 0.2 * fine.y + 0.35 * drift(cell, fraction, 3, ivec2(5, 1203)) +
                    0.45 * drift(cell, fraction, 5, ivec2(11, 2019));
    return Clump(outward - blur, unpackUnorm4x8(sward_mix32(nearest + 1u)), vec2(height, dryness));
}
