// What neighbours share. It is found from the patch's own place on the lattice, never from the camera's, so a plant on
// the border of two clumps cannot flicker between them.

#include "cull/common.glsl"
#include "height.glsl"

struct Clump {
    vec2 outward;  // from its centre to the plant, in clump sizes
    vec4 draws;    // height, direction, brightness, dryness
    vec2 drifts;   // smooth over many clumps, from 0 to 1: height, dryness
};

// `blur` moves the plant a little, which interleaves clumps at their borders.
Clump clump_at(PatchRecord record, LookRecord look, vec2 local, vec2 blur) {
    vec2 offset = record.clump_fraction + local / look.clump_size + blur;
    SwardClumpPoint point = sward_clump_point(record.clump_cell.x, record.clump_cell.y, offset.x, offset.y);
    SwardClump clump = sward_nearest_clump(point);
    SwardDrift drift = sward_drift_at(point, 0.0);
    return Clump(vec2(clump.outward_x, clump.outward_z) - blur, unpackUnorm4x8(sward_clump_draws(clump.hash)),
                 vec2(drift.height, sward_dry_drift(point, 0.0, drift)));
}
