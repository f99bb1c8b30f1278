// What every step of a cull shares. The steps: patches.glsl lists the visible clusters, select.glsl lists their
// visible instances, commands.glsl lays out the draws, and shape.glsl turns each listed instance into a plant.

#include "layout.glsl"
#include "instance.glsl"

layout(std140, binding = SWARD_UNIFORMS) uniform SwardCull { CullUniforms cull; };
layout(std430, binding = SWARD_STORAGE + 0) readonly buffer SwardPatches { PatchRecord patches[]; };
layout(std430, binding = SWARD_STORAGE + 1) readonly buffer SwardLooks { LookRecord looks[]; };
layout(std430, binding = SWARD_STORAGE + 2) buffer SwardCounters {
    CullCounters counters;
    uvec2 bins[];  // count, first
};

// Three to each selected instance: its four words, then (patch << 2 | level, its place in its bin).
layout(std430, binding = SWARD_STORAGE + 3) buffer SwardSelected { uvec2 selected[]; };

// What distance does to a plant. It is continuous, and the cull distances play no part in it.

// The whole part is the level of detail. A shadow is cast by the next coarser one.
float detail_at(LookRecord look, float range) {
    float level = max(log2(max(range, 1e-3) / look.detail_distance) * look.levels_per_octave + 1.0, 0.0);
    return min(level + float(cull.casts_shadow), float((look.mesh_levels == 0u ? detail_levels : look.mesh_levels) - 1u));
}

// Blades slide into the next level. Meshes are drawn at both and dithered, which costs more, so their band is narrow.
float morph_of(LookRecord look, float detail) {
    return look.mesh_levels == 0u ? smoothstep(0.45, 1.0, fract(detail)) : clamp(fract(detail) * 5.0 - 4.0, 0.0, 1.0);
}

float presence_of(float rank, float kept) {
    return clamp((kept * thinning_band - rank) / (kept * (thinning_band - 1.0)), 0.0, 1.0);
}

float reach_of(LookRecord look, float scale, float range) { return reach_at(look, range) * scale + cull.host_reach; }

bool in_frustum(vec3 centre, vec3 half_size, float radius) {
    bool inside = true;
    for (int i = 0; i < 6; ++i) {
        vec4 plane = cull.planes[i];
        inside = inside && dot(plane.xyz, centre) + plane.w + dot(abs(plane.xyz), half_size) + radius >= 0.0;
    }
    return inside;
}
