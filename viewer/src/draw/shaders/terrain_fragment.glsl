#if HOLES
layout(binding = HOLE_UNIT) uniform sampler2DArray ground_holes;
#endif

in vec3 position;
flat in float level;
out vec4 colour;

struct Material {
    vec3 albedo;
    vec3 normal;
};

// Sizes are powers of two that divide NOISE_PERIOD, so the pattern carries on where the origin wraps.
vec4 grain(vec2 at, float size) { return texture(scene_noise, at / size); }

Material soil(vec3 at, vec3 normal, vec4 clumps, vec4 drifts) {
    vec4 grit = grain(at.xz, 2.0);
    float damp = smoothstep(0.35, 0.65, 0.5 * (clumps.g + drifts.g));
    vec3 albedo = mix(vec3(0.23, 0.165, 0.10), vec3(0.135, 0.098, 0.06), damp) * (0.45 + 1.1 * grit.a);
    albedo = mix(albedo, vec3(0.30, 0.27, 0.23), smoothstep(0.66, 0.70, grit.b));
    vec2 tilt = (grit.ba - 0.5) * 1.3 + (clumps.ba - 0.5) * 0.6;
    return Material(albedo, normalize(normal + vec3(tilt.x, 0.0, tilt.y)));
}

Material rock(vec3 at, vec3 normal, vec4 drifts) {
    // Projected along x and along z, and squashed into strata.
    float facing_x = smoothstep(-0.3, 0.3, abs(normal.x) - abs(normal.z));
    vec2 along_z = vec2(at.z, at.y * 2.0);
    vec2 along_x = vec2(at.x, at.y * 2.0);
    vec4 slabs = mix(grain(along_x, 64.0), grain(along_z, 64.0), facing_x);
    vec4 chips = mix(grain(along_x, 8.0), grain(along_z, 8.0), facing_x);
    float crack = smoothstep(0.0, 0.035, abs(slabs.r - 0.5 + 0.15 * (chips.g - 0.5)));
    vec3 albedo = mix(vec3(0.15, 0.14, 0.125), vec3(0.31, 0.275, 0.225), smoothstep(0.35, 0.65, slabs.b));
    albedo *= (0.5 + chips.a) * (0.6 + 0.4 * crack) * (0.4 + 1.2 * drifts.a);
    return Material(albedo, normalize(normal + (slabs.gba - 0.5) * 1.6 + (chips.gba - 0.5) * 1.1));
}

void main() {
    vec3 at = scene.noise_origin + position;
    vec4 relief = ground_sample(ground_relief, position.xz);
    vec4 cover = ground_sample(ground_cover, position.xz);
    vec4 drifts = texture(scene_noise, drift_uv(position.xz));
    vec4 clumps = grain(at.xz, 32.0);
    vec3 normal = relief_normal(relief);
    float range = length(position);
    float shade = under_clouds(position) * cascade_shadow(position, normal);
    float sun = relief.z * shade;

    Material earth = soil(at, normal, clumps, drifts);
    Material stone = rock(at, normal, drifts);
    // Far levels are smoother than the ground, so a gentler slope counts as rock there.
    float stony = smoothstep(0.86, 0.78, normal.y + 0.25 * (clumps.b + drifts.a - 1.0) - min(range / 25000.0, 0.15));
    vec3 bare = mix(earth.albedo, stone.albedo, stony) *
                matte_light(normalize(mix(earth.normal, stone.normal, stony)), sun, relief.w);

    // Near the eye this is the thatch between the blades. Where they give out it stands in for them.
    vec3 grass = drifted(cover.rgb * cover.rgb, drifts) * (0.45 + 0.55 * (clumps.a + clumps.b));
    grass *= 1.0 - 0.45 * smoothstep(300.0, 2500.0, range);  // Darker far off, so that the haze shows depth.
    float canopy = smoothstep(0.0, 0.7 * scene.grass_distance, range);
    vec3 field = sward_field_light(grass, normal, -position / range, scene.sun_direction,
                                   scene.sun_colour * (sun_on_grass(relief) * shade), scene.sky_light * relief.w,
                                   sward_gust(position.xz, scene.gusts));
    vec3 thatch = mix(grass, earth.albedo, 0.25) * (0.25 + 1.6 * earth.albedo.r) * matte_light(earth.normal, sun, 0.8);
    float grassy = smoothstep(0.12, 0.75, cover.a + 0.9 * (clumps.a - 0.5) * min(4.0 * cover.a, 1.0));
    vec3 light = through_haze(mix(bare, mix(thatch, field, canopy), grassy), position);

    float beyond = smoothstep(0.75, 1.0, length(position.xz) / scene.horizon_distance);
    colour = vec4(beyond > 0.0 ? mix(light, clear_sky(position / range), beyond) : light, 1.0);

#if HOLES
    vec2 size = vec2(textureSize(ground_holes, 0).xy);
    ivec2 quad = ivec2(floor(ground_uv(position.xz, level).xy * size - 0.5)) & (ivec2(size) - 1);
    if (texelFetch(ground_holes, ivec3(quad, int(level)), 0).r > 0.0) discard;
#endif
}
