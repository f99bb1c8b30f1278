// Makes this frame's square of a trample map from the last: moves it with its focus, lets it recover and stamps the
// tramplers.

#include "layout.glsl"
#include "imprint.glsl"

layout(local_size_x = trample_group_side, local_size_y = trample_group_side) in;

layout(std430, SWARD_STORAGE(0)) readonly buffer SwardTramplers { TramplerRecord tramplers[]; };
layout(SWARD_TEXTURE(0)) uniform usampler2D last_map;
layout(rgba32ui, SWARD_IMAGE) writeonly uniform uimage2D next_map;
layout(std140, SWARD_UNIFORMS) uniform SwardTrample { TrampleUniforms map; };

const uint group_threads = trample_group_side * trample_group_side;

// Of a bend. A spring that moves less has settled.
const float least_swing = 0.004;

// A bit for each trampler of the current round that touches this group's tile. Bits keep their order, as a list
// appended to by atomics would not.
shared uint touching[group_threads / 32u];

// Blades are pushed from beside the body too.
float skirt_of(TramplerRecord trampler) { return trampler.radius * 1.7 + map.texel_size; }

// The point of its axis that is nearest in the ground plan. For an upright capsule, its lower end.
vec3 nearest_on(TramplerRecord trampler, vec2 plan) {
    vec3 axis = trampler.to - trampler.from;
    float along = (dot(plan - trampler.from.xz, axis.xz) - axis.y * 0.25 * trampler.radius) / max(dot(axis.xz, axis.xz), 1e-8);
    return trampler.from + axis * clamp(along, 0.0, 1.0);
}

Imprint stamp(Imprint old, TramplerRecord trampler, vec2 plan) {
    vec3 centre = nearest_on(trampler, plan);
    vec2 away = plan - centre.xz;
    float strength = 1.0 - smoothstep(trampler.radius * 0.5, skirt_of(trampler), length(away));
    float bend = smoothstep(0.0, 0.8, strength);
    float old_bend = max(bend_of(old), 0.0);
    float underside = centre.y - trampler.radius;
    // Of two imprints the deeper stays, so something that flies over a trail does not wipe it. One that is as
    // deep changes nothing, so a frame that is updated twice looks the same.
    bool is_marked = old.trail > 0.0 || length(old.spring) >= least_swing;
    if (strength == 0.0 || (is_marked && bend - underside < old_bend - old.underside + least_swing)) return old;
    // Grass that is already down stays the way it fell.
    float same_level = clamp(1.0 - (old.underside - underside), 0.0, 1.0);
    vec2 push = mix(away / max(length(away), 1e-4), old.push, min(old_bend, 1.0) * same_level);
    // Blades that are only brushed aside keep no trail.
    float trail = max((strength - 0.3) / 0.7, 0.0);
    float height = min(max(trampler.from.y, trampler.to.y) + trampler.radius - underside, 6e4);
    return Imprint(push / max(length(push), 1e-4), underside, height, trail, vec2(bend - bend_at_rest(trail), 0.0));
}

// The spring takes up each step of the trail's recovery, so a quick one overshoots too.
Imprint recover(Imprint imprint) {
    float bend = bend_of(imprint);
    imprint.underside -= map.rise;
    imprint.trail = max(imprint.trail - map.recovered, 0.0);
    vec2 spring = vec2(bend - bend_at_rest(imprint.trail), imprint.spring.y);
    imprint.spring = spring.x * map.ring + spring.y * vec2(-map.ring.y, map.ring.x);
    return imprint;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    bool kept = all(lessThan(uvec2(at + map.shift), uvec2(trample_side)));
    Imprint imprint = recover(unpack_imprint(kept ? texelFetch(last_map, map.source + at + map.shift, 0) : uvec4(0u)));

    float tile_size = float(trample_group_side) * map.texel_size;
    vec2 tile = (vec2(gl_WorkGroupID.xy) + 0.5) * tile_size;
    uint thread = gl_LocalInvocationIndex;
    for (uint start = 0u; start < map.trampler_count; start += group_threads) {
        if (thread < group_threads / 32u) touching[thread] = 0u;
        barrier();
        if (start + thread < map.trampler_count) {
            TramplerRecord trampler = tramplers[map.first_trampler + start + thread];
            vec2 axis = trampler.to.xz - trampler.from.xz;
            vec2 offset = tile - trampler.from.xz;
            offset -= axis * clamp(dot(offset, axis) / max(dot(axis, axis), 1e-8), 0.0, 1.0);
            if (length(offset) < skirt_of(trampler) + tile_size * 0.71) atomicOr(touching[thread / 32u], 1u << (thread % 32u));
        }
        barrier();
        for (uint word = 0u; word < group_threads / 32u; ++word) {
            for (uint bits = touching[word]; bits != 0u; bits &= bits - 1u) {
                uint nth = map.first_trampler + start + word * 32u + uint(findLSB(bits));
                imprint = stamp(imprint, tramplers[nth], (vec2(at) + 0.5) * map.texel_size);
            }
        }
        barrier();
    }
    if (length(imprint.spring) < least_swing) imprint.spring = vec2(0.0);
    bool stands = imprint.trail == 0.0 && imprint.spring == vec2(0.0);
    imageStore(next_map, map.target + at, stands ? uvec4(0u) : pack_imprint(imprint));
}
