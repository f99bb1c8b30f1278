// What every step of a cull shares. The steps: select.glsl lists the visible instances of each page, order.glsl gives
// each its place and lays out the draws, and shape.glsl turns each into a plant.

// Invocations of order.glsl pass the bins to one another.
#ifndef SWARD_BINS_ACCESS
#define SWARD_BINS_ACCESS
#endif

#include "layout.glsl"
#include "instance.glsl"

layout(std140, SWARD_UNIFORMS) uniform SwardCull { CullUniforms cull; };
layout(std430, SWARD_STORAGE(0)) readonly buffer SwardPatches { PatchRecord patches[]; };
layout(std430, SWARD_STORAGE(1)) readonly buffer SwardLooks { LookRecord looks[]; };
layout(std430, SWARD_STORAGE(2)) SWARD_BINS_ACCESS buffer SwardCounters {
    CullCounters counters;
    uvec2 bins[];  // count, first
};
layout(std430, SWARD_STORAGE(3)) buffer SwardSelected { SelectedRecord selected[]; };

// For each page, where its list of clusters starts and ends, and then the sections that CullUniforms points to.
layout(std430, SWARD_STORAGE(5)) buffer SwardWork { uint work[]; };

struct Selection {
    uvec4 instance;
    uint patch_index;
    uint level;
    uint place;  // among the camera's plants
};

// For after order.glsl.
Selection selection_at(uint nth) {
    SelectedRecord entry = selected[nth];
    uint slot_at = cull.slots_at + (entry.claim >> 10) * slot_words;
    uint level = (entry.claim >> 8) & 3u;
    uint patch_index = work[slot_at + detail_levels];
    uint bin = looks[patches[patch_index].look].first_bin + level;
    return Selection(uvec4(entry.position, entry.height, entry.gradient, entry.traits), patch_index, level,
                     work[cull.bin_bases_at + bin] + work[slot_at + level] + (entry.claim & 0xffu));
}

vec3 root_of(uvec4 instance, PatchRecord record, LookRecord look) {
    return record.offset + mat3(look.ground.rotation) * sward_root(instance, record.cell_size);
}

// What distance does to a plant. It is continuous, and the cull distances play no part in it.

// The whole part is the level of detail. A shadow is cast by the next coarser one. Meshes with spreads fill fields, so
// each changes level at a distance of its own, and no ring shows.
float detail_at(LookRecord look, uvec4 instance, float range) {
    if (look.spread > 0.0) range *= 0.82 + 0.36 * sward_draw(instance, sward_stream_phase);
    float level = max(log2(max(range, 1e-3) / look.detail_distance) * look.levels_per_octave + 1.0, 0.0);
    return min(level + float(cull.casts_shadow), float((look.mesh_levels == 0u ? detail_levels : look.mesh_levels) - 1u));
}

bool is_close(LookRecord look) { return look.first_bin == 0u; }

// The same among the close levels.
float close_detail_at(LookRecord look, float range) {
    float level = log2(max(range, 1e-6) / look.close_distance) / log2(close_ratio) + float(first_far_level);
    return clamp(level, float(first_close_level), float(first_far_level) - 1e-3);
}

// Blades slide into the next level. Meshes are drawn at both and dithered, which costs more, so their band is narrow.
float morph_of(LookRecord look, float detail) {
    float per_band = look.spread > 0.0 ? 16.0 : 5.0;
    return look.mesh_levels == 0u ? smoothstep(0.45, 1.0, fract(detail)) : clamp(1.0 - (1.0 - fract(detail)) * per_band, 0.0, 1.0);
}

float presence_of(float rank, float kept) {
    return clamp((kept * thinning_band - rank) / (kept * (thinning_band - 1.0)), 0.0, 1.0);
}

// A patch that is thinner than this camera wants is drawn as from further away, so its plants widen to cover the ground.
float kept_in(PatchRecord record, LookRecord look, float range) { return min(kept_rank(look, range), record.most_kept); }

float reach_of(PatchRecord record, LookRecord look, float kept) {
    return reach_at(look, kept) * (record.scale.y * record.tallest) + cull.host_reach;
}

bool in_frustum(vec3 centre, vec3 half_size, float radius) {
    bool inside = true;
    for (uint i = 0u; i < max_planes; ++i) {
        vec4 plane = cull.planes[i];
        inside = inside && dot(plane.xyz, centre) + plane.w + dot(abs(plane.xyz), half_size) + radius >= 0.0;
    }
    return inside;
}
