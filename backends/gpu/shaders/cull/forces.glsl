// Wind, local gusts and trampling at one plant.

#include "cull/common.glsl"
#include "field.glsl"
#include "imprint.glsl"

layout(SWARD_TEXTURE(0)) uniform usampler2D trample_maps;

// Tilts are in radians, towards their direction in the ground plan.
struct Forces {
    vec2 sway;     // of the whole plant
    vec2 flutter;  // of its tip
    float gust;
    vec2 pushed;    // the direction in which it is trampled, times `trampled`
    float trampled;  // from 0 to 1
};

// Each frequency is a whole number of cycles in flutter_period, so that time can wrap.
float wave(Motion motion, float cycles, float phase) {
    return sin(6.283185307 * fract(fract(motion.flutter_phase * floor(cycles)) + phase));
}

void blow(inout Forces forces, Motion motion, vec2 plan, float phase, float pliancy) {
    float strength = length(motion.wind);
    if (strength == 0.0) return;
    vec2 along = motion.wind / strength;
    vec2 across = vec2(-along.y, along.x);
    // Each plant feels the gust a little early or late, so that neighbours don't move as one sheet.
    forces.gust = sward_gust(plan + along * (phase - 0.5) * 0.5, motion.gusts);
    float force = motion.gusts[2].y + forces.gust;
    float bob = wave(motion, 12.0 + 12.0 * phase, phase * 7.0);
    float shake = wave(motion, 24.0 + 22.0 * fract(phase * 13.0), phase * 17.0);
    float agitation = motion.flutter * pliancy * (0.3 * strength + 0.7 * force);
    forces.sway = (along * force + across * forces.gust * 0.2) * pliancy * 1.5 + along * bob * agitation * 0.25;
    forces.flutter = (along * bob * 0.5 + across * shake * 0.55) * agitation;
}

// `root` is in the world's axes, and `rotation` leads from the ground's to those.
void blow_locally(inout Forces forces, Motion motion, vec3 root, mat3 rotation, float phase, float pliancy) {
    for (uint i = 0u; i < motion.local_gust_count; ++i) {
        LocalGustRecord gust = cull.local_gusts[motion.first_local_gust + i];
        vec3 offset = root - gust.centre;
        float range = length(offset);
        if (range >= gust.radius || range < gust.inner_radius) continue;
        float across = (range - gust.inner_radius) / (gust.radius - gust.inner_radius);
        float share = 1.0 - smoothstep(0.35, 1.0, across);
        if (gust.inner_radius > 0.0) share *= mix(1.0, smoothstep(0.0, 0.35, across), min(gust.inner_radius * 2.0, 1.0));
        // Straight under it the air has nowhere to go but down.
        vec2 away = (offset * rotation).xz;
        float from_axis = length(away);
        away /= max(from_axis, 0.05 * gust.radius);
        vec2 force = (away * gust.outward + vec2(away.y, -away.x) * gust.swirl + (gust.wind * rotation).xz) * share;
        // Ripples run outwards, in fronts that are not quite circles.
        float ripple = wave(motion, 40.0, -from_axis * 0.45 + 0.25 * phase + sward_noise(away * 2.5 + 8.0));
        float shake = wave(motion, 70.0 + 50.0 * fract(phase * 13.0), phase * 17.0);
        forces.sway += force * (pliancy * 1.5 * (1.0 + 0.5 * gust.turbulence * ripple));
        forces.flutter += vec2(-force.y, force.x) * (pliancy * 0.5 * gust.turbulence * shake);
        forces.gust += 0.2 * min(length(force), 1.0) * (1.0 + gust.turbulence * ripple);
    }
}

// One map's push (xy) and bend (z) at `root`, which is in the ground's axes, and in w how far blades have overshot.
vec4 imprint_at(Motion motion, uint map, vec3 root, float height) {
    vec4 placement = cull.trample_maps[motion.first_trample_map + map];
    vec3 local = root - placement.xyz;
    vec2 point = local.xz * placement.w - 0.5;
    vec2 margin = min(point, float(trample_side - 1u) - point);
    if (min(margin.x, margin.y) <= 0.0) return vec4(0.0);
    ivec2 first = ivec2(point) + ivec2(motion.trample_column, map * trample_side);
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 step = ivec2(corner & 1, corner >> 1);
        Imprint imprint = unpack_imprint(texelFetch(trample_maps, first + step, 0));
        vec2 weights = mix(1.0 - fract(point), fract(point), vec2(step));
        // What passes above a plant, or below its root as under a bridge, leaves it standing.
        float clearance = imprint.underside - local.y;
        float pressed = clamp(1.3 - 1.3 * clearance / max(height, 0.02), 0.0, 1.0) *
                        smoothstep(-0.6, -0.3, clearance + imprint.height);
        float bend = min(bend_of(imprint), 1.0) * pressed * weights.x * weights.y;
        sum += vec4(imprint.push * bend, max(bend, 0.0), max(-bend, 0.0));
    }
    return sum * min(min(margin.x, margin.y) / 32.0, 1.0);
}

// `maps` has a bit for each of the ground's. Where two overlap, the one that bends the plant more counts.
void tread(inout Forces forces, Motion motion, uint maps, vec3 root, float height, float weakness) {
    vec4 most = vec4(0.0);
    for (; maps != 0u; maps &= maps - 1u) {
        vec4 imprint = imprint_at(motion, uint(findLSB(maps)), root, height);
        if (imprint.z + imprint.w > most.z + most.w) most = imprint;
    }
    most *= weakness;
    float overshot = most.w / max(most.z + most.w, 1e-6);
    forces.pushed = most.xy * (1.0 - overshot);
    forces.trampled = max(most.z - most.w, 0.0);
    forces.sway += most.xy * (2.0 * overshot);
}
