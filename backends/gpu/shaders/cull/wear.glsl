// What the condition does to one plant. Only culls that see some of it are compiled with SWARD_CONDITION.

#include "cull/common.glsl"
#include "condition.glsl"
#include "height.glsl"

struct Wear {
    float scale;
    float length_left;   // of a blade, or the height left of a mesh
    float outline_left;  // of a blade. Shoots and burnt stumps are pointed, however short.
    float colour_kept;   // its colour is multiplied by this, and then `colour_added` is added
    vec3 colour_added;
    float charred;
    float glow;
};

const Wear no_wear = Wear(1.0, 1.0, 1.0, 1.0, vec3(0.0), 0.0, 0.0);

#ifdef SWARD_CONDITION
layout(SWARD_TEXELS(1)) uniform usamplerBuffer condition_rows;  // see condition_hash

// Seconds for which the edge of a burn glows, and embers within it.
const float edge_seconds = 12.0;
const float ember_seconds = 5.0;

uint condition_word(uint row, uint word) { return texelFetch(condition_rows, int(row + (word >> 2)))[word & 3u]; }

// `local` is in metres from the patch's datum.
SwardCondition condition_at(PatchRecord record, LookRecord look, vec2 local) {
    ivec2 texel = record.texel + ivec2(floor(record.texel_fraction + local * 16.0));
    uvec3 key = uvec3(texel >> 5, look.ground.id);
    uint slot = condition_hash(key.x, key.y, key.z);
    uvec4 entry;
    do {
        entry = texelFetch(condition_rows, int(slot++ & cull.condition_mask));
    } while (entry.w != 0u && entry.xyz != key);
    if (entry.w == 0u) return SwardCondition(0u, 0u, 0u, 0u, 0u, 0u);

    uvec4 layer = texelFetch(condition_rows, int(entry.w));
    uint row = layer.z;
    for (uint i = 1u; i <= layer.w; ++i) {
        uvec4 typed = texelFetch(condition_rows, int(entry.w + i));
        if (typed.xy == look.type) row = typed.z;
    }
    uint nth = 32u * uint(texel.y & 31) + uint(texel.x & 31);
    uint count = condition_word(row, 0u);
    uint at = sward_state_word(count, nth, condition_word(row, sward_texel_word(count, nth)));
    return SwardCondition(condition_word(row, at), condition_word(row, at + 1u), condition_word(row, at + 2u),
                          condition_word(row, at + 3u), condition_word(row, at + 4u), condition_word(row, at + 5u));
}

// How high the first `share` of a blade of length 1 reaches in still air, taken as an arc of a circle.
float rise_of(float share, float lean, float curve) { return share * cos(lean + 0.5 * curve * share); }

// Each plant looks a little way in a direction of its own, and is at the edge if it finds less fire there.
float glow_of(SwardCondition state, PatchRecord record, LookRecord look, vec2 local, vec4 draws) {
    uint now = look.ground.condition_time;
    float seconds = float(now - min(state.burn_time, now)) / 16.0;
    if ((state.paint & 15u) == 0u || seconds >= edge_seconds) return 0.0;
    float burn = float(state.paint & 15u) / 15.0;
    vec2 step = vec2(cos(draws.x * 6.283185307), sin(draws.x * 6.283185307)) * (0.1 + 0.5 * draws.y);
    float beside = sward_charred(condition_at(record, look, local + step), now, look.regrowth);
    float edge = clamp(3.5 * (sward_charred(state, now, look.regrowth) - beside), 0.0, 1.0) * smoothstep(0.1, 0.5, burn);
    float ember = draws.z > 0.94 ? 0.7 * burn : 0.0;
    // Plants go out one by one.
    float life = 0.4 + 0.6 * draws.y;
    float glow = max(edge * (1.0 - smoothstep(0.3, 1.0, seconds / (edge_seconds * life))),
                     ember * (1.0 - smoothstep(0.0, 1.0, seconds / (ember_seconds * life))));
    float flicker = sin(6.283185307 * fract(cull.now.flutter_phase * floor(30.0 + 50.0 * draws.x) + draws.y));
    return glow * (0.88 + 0.12 * flicker);
}

// `height` is a blade's length or a mesh's height. `lean` and `curve` are a blade's, and 0 for a mesh.
Wear wear_of(PatchRecord record, LookRecord look, vec2 local, float height, float lean, float curve, uint seed) {
    if (record.texel_fraction.x < 0.0) return no_wear;
    SwardCondition state = condition_at(record, look, local);
    if ((state.cuts | state.paint | state.tint) == 0u) return no_wear;
    uint now = look.ground.condition_time;
    float rate = look.regrowth;
    vec4 draws = unpackUnorm4x8(sward_mix32(seed + 0x9e3779b9u));

    Wear wear;
    wear.scale = sward_height_scale(state);
    height = max(height * wear.scale, 1e-4);
    float peak = min((1.5707963 - lean) / max(curve, 1e-3), 1.0);
    float whole = height * rise_of(peak, lean, curve);
    float standing = sward_standing_height(state, now, rate, whole);
    float lost = 1.0 - standing / whole;
    // No blade is cut quite as its neighbours are.
    float ragged = smoothstep(0.0, 0.3, lost) * fract(draws.z * 16.0);
    standing -= ragged * min(0.04, 0.45 * standing);
    // The length at which it reaches that height. What droops beyond a blade's peak comes back last.
    float share = standing / height;
    for (int i = 0; i < 3; ++i) share = min(standing / height / cos(lean + 0.5 * curve * share), peak);
    wear.length_left = lost < 1e-4 ? 1.0 : look.mesh_levels != 0u ? share : mix(1.0, share, smoothstep(0.0, 0.06, lost));

    wear.charred = sward_charred(state, now, rate);
    float cut_age = state.cuts != 0u ? sward_regrown(state.cut_time, now, rate) : 1.0;
    wear.outline_left = mix(wear.length_left, 1.0, max(smoothstep(0.03, 0.35, cut_age), 0.8 * wear.charred));
    float ash = 0.0;
    if (wear.charred > 0.0) {
        vec2 texels = record.texel_fraction + local * 16.0;
        // Each stump is black or ashen, and the drift says how many are which.
        float drift = sward_ash_drift(sward_clump_point(record.texel.x, record.texel.y, texels.x, texels.y), 0.0);
        ash = 0.8 * smoothstep(-0.15, 0.15, 0.08 + 1.6 * drift - draws.w);
    }
    for (uint channel = 0u; channel < 3u; ++channel) {
        wear.colour_added[channel] = sward_condition_colour(state, now, rate, channel, 0.0, look.dry_colour[channel], lost, ash);
    }
    wear.colour_kept = sward_condition_colour(state, now, rate, 0u, 1.0, look.dry_colour.r, lost, ash) - wear.colour_added.r;
    wear.glow = cull.casts_shadow != 0u ? 0.0 : glow_of(state, record, look, local, draws);
    return wear;
}
#else
Wear wear_of(PatchRecord record, LookRecord look, vec2 local, float height, float lean, float curve, uint seed) { return no_wear; }
#endif
