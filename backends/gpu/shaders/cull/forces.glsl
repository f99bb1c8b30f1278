// Wind and trampling at one plant.

#include "layout.glsl"
#include "field.glsl"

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

// A texel of the map is (push x, push z, the height of the trampler's underside, strength).
void tread(inout Forces forces, Motion motion, sampler2D map, vec3 root, float height) {
    vec3 local = root - motion.trample_origin;
    vec2 point = local.xz * motion.trample_scale - 0.5;
    vec2 margin = min(point, float(trample_side - 1u) - point);
    if (motion.trample_scale == 0.0 || min(margin.x, margin.y) <= 0.0) return;
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 step = ivec2(corner & 1, corner >> 1);
        vec4 texel = texelFetch(map, ivec2(point) + step, 0);
        vec2 weights = mix(1.0 - fract(point), fract(point), vec2(step));
        // What passes above a plant, or far below its root, leaves it standing.
        float clearance = texel.z - local.y;
        float pressed = clamp(1.3 - 1.3 * clearance / max(height, 0.02), 0.0, 1.0) * clamp(clearance + 3.0, 0.0, 1.0);
        sum += vec3(texel.xy, 1.0) * (smoothstep(0.0, 0.8, texel.w) * pressed * weights.x * weights.y);
    }
    sum *= min(min(margin.x, margin.y) / 32.0, 1.0);
    forces.pushed = sum.xy;
    forces.trampled = sum.z;
}
