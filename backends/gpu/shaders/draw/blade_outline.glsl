// What makes a close blade less than a perfect ribbon: a furled foot, a twist, nicks and a torn tip. They are all in its
// vertices, so no fragment is ever cut out. The last close level sheds them as it morphs into the first far one.

#include "draw/vertex.glsl"

struct SwardBlemish {
    float rise;   // of a vertex, as a share of the blade's rows
    float nick;   // how far it is moved in, where 1 is to the midrib
    float torn;   // the share of the outline that the tip has lost
    float twist;  // radians at the tip
    float furl;   // the share of its width that it has lost at the root
};

// The rise and the nick of a vertex, whose row is counted as at the finest level. So every level agrees on them.
vec2 sward_nick(uint seed, uint row, uint edge, float worn, float torn) {
    const uint rows = finest_segments;
    float along = float(row) / float(rows);
    float draw = sward_lattice(ivec2(2u * row + edge, seed));
    float chance = worn * (0.04 + 0.4 * along * along * along);
    vec2 moved = vec2(0.0, max(chance - draw, 0.0) / max(chance, 1e-4) * (0.25 + 0.45 * along));
    // A torn end has two teeth: the tip, and a vertex of the other edge. The one between them is the split.
    if (row == rows - 2u) moved = mix(moved, edge == 1u ? vec2(1.0 + draw, 0.15) : vec2(-0.9, 0.0), torn);
    if (row == rows - 1u) moved = mix(moved, edge == 1u ? vec2(-0.7 * draw, 1.0) : vec2(-1.6, 0.0), torn);
    return row < rows ? moved / vec2(rows, 1.0) : vec2(0.0);
}

SwardBlemish sward_blemish(uint marks, uint level, uint corner, Finish finish) {
    uint seed = sward_seed_of(marks);
    vec4 draws = sward_blade_draws(seed);
    float ragged = unpackUnorm4x8(sward_view.surfaces[sward_surface_of(marks)].strengths).y;
    float shown = level == first_far_level - 1u ? 1.0 - finish.morph : 1.0;
    // A cut has taken the old tip.
    float torn = sward_is_fresh(seed) ? 0.0 : clamp((ragged - draws.x) * 8.0, 0.0, 1.0) * smoothstep(0.9, 1.0, finish.left);
    float worn = ragged * 2.0 * draws.y * draws.y;

    uint row = corner >> 1;
    uint rows_apart = finest_segments / blade_segments(level);
    vec2 moved = mix(sward_nick(seed, row * rows_apart, corner & 1u, worn, torn),
                     sward_nick(seed, (row & ~1u) * rows_apart, corner & 1u, worn, torn), finish.morph);
    return SwardBlemish(moved.x * shown, moved.y * shown, torn * (0.03 + 0.12 * draws.z) * shown,
                        ragged * (draws.w - 0.5) * 4.0 * finish.left * shown, 0.65 * min(2.0 * ragged, 1.0) * finish.left * shown);
}

// A blade's side, turned about its midrib at `t`.
vec3 sward_twisted_side(Pose pose, float t, float turn) {
    vec3 along = normalize(mix(pose.a, pose.b - pose.a, t));
    return pose.side * cos(turn) + cross(along, pose.side) * sin(turn) + along * (dot(along, pose.side) * (1.0 - cos(turn)));
}
