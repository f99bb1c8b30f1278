// Makes this frame's trample map from the last: moves it with the focus, lets it recover and stamps the tramplers.
// A texel is (push x, push z, the height of the trampler's underside, strength).

#include "layout.glsl"

layout(local_size_x = trample_group_side, local_size_y = trample_group_side) in;

layout(std430, binding = SWARD_STORAGE) readonly buffer SwardTramplers { TramplerRecord tramplers[]; };
layout(binding = SWARD_TEXTURE) uniform sampler2D last_map;
layout(rgba32f, binding = 0) writeonly uniform image2D next_map;
layout(std140, binding = SWARD_UNIFORMS) uniform SwardTrample { TrampleUniforms map; };

const uint group_threads = trample_group_side * trample_group_side;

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

// Of two imprints the deeper stays, so something that flies over a trail does not wipe it.
float depth_of(vec4 imprint) { return imprint.w - imprint.z; }

vec4 stamp(vec4 texel, TramplerRecord trampler, vec2 plan) {
    vec3 centre = nearest_on(trampler, plan);
    vec2 away = plan - centre.xz;
    float strength = 1.0 - smoothstep(trampler.radius * 0.5, skirt_of(trampler), length(away));
    vec4 imprint = vec4(away / max(length(away), 1e-4), centre.y - trampler.radius, strength);
    if (strength == 0.0 || (texel.w > 0.0 && depth_of(imprint) < depth_of(texel))) return texel;
    // Grass that is already down stays the way it fell.
    imprint.xy = mix(imprint.xy, texel.xy, texel.w * clamp(1.0 - (texel.z - imprint.z), 0.0, 1.0));
    imprint.xy /= max(length(imprint.xy), 1e-4);
    return imprint;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    bool kept = all(lessThan(uvec2(at + map.shift), uvec2(trample_side)));
    vec4 texel = kept ? texelFetch(last_map, at + map.shift, 0) - vec4(0.0, 0.0, map.rise, map.recovered) : vec4(0.0);
    if (texel.w <= 0.0) texel = vec4(0.0);

    float tile_size = float(trample_group_side) * map.texel_size;
    vec2 tile = (vec2(gl_WorkGroupID.xy) + 0.5) * tile_size;
    uint thread = gl_LocalInvocationIndex;
    for (uint start = 0u; start < map.trampler_count; start += group_threads) {
        if (thread < group_threads / 32u) touching[thread] = 0u;
        barrier();
        if (start + thread < map.trampler_count) {
            TramplerRecord trampler = tramplers[start + thread];
            vec2 axis = trampler.to.xz - trampler.from.xz;
            vec2 offset = tile - trampler.from.xz;
            offset -= axis * clamp(dot(offset, axis) / max(dot(axis, axis), 1e-8), 0.0, 1.0);
            if (length(offset) < skirt_of(trampler) + tile_size * 0.71) atomicOr(touching[thread / 32u], 1u << (thread % 32u));
        }
        barrier();
        for (uint word = 0u; word < group_threads / 32u; ++word) {
            for (uint bits = touching[word]; bits != 0u; bits &= bits - 1u) {
                texel = stamp(texel, tramplers[start + word * 32u + uint(findLSB(bits))], (vec2(at) + 0.5) * map.texel_size);
            }
        }
        barrier();
    }
    imageStore(next_map, at, texel);
}
