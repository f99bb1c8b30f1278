#if HOLES
layout(binding = HOLE_UNIT) uniform sampler2DArray ground_holes;
#endif

layout(binding = LITTER_UNIT) uniform sampler2D litter;

in vec3 position;
flat in float level;
out vec4 colour;

// What every kind of ground is made from.
struct Spot {
    vec3 at;       // within NOISE_PERIOD
    vec3 along_x;  // how `at` changes across the pixel
    vec3 along_y;
    vec3 normal;
    vec4 drifts;
    vec4 clumps;
    float sun;
    float sky;
};

// Sizes are powers of two that divide NOISE_PERIOD, so the pattern carries on where the origin wraps.
vec4 laid_flat(sampler2D tile, Spot spot, float size) {
    return textureGrad(tile, spot.at.xz / size, spot.along_x.xz / size, spot.along_y.xz / size);
}

// Projected along x and along z, and squashed into strata.
vec4 hung_upright(Spot spot, float size) {
    vec2 scale = vec2(1.0, 2.0) / size;
    return mix(textureGrad(scene_noise, spot.at.xy * scale, spot.along_x.xy * scale, spot.along_y.xy * scale),
               textureGrad(scene_noise, spot.at.zy * scale, spot.along_x.zy * scale, spot.along_y.zy * scale),
               smoothstep(-0.3, 0.3, abs(spot.normal.x) - abs(spot.normal.z)));
}

vec3 soil(Spot spot, vec4 strewn) {
    vec4 grit = laid_flat(scene_noise, spot, 4.0);
    float damp = smoothstep(0.38, 0.62, 0.5 * (spot.clumps.g + spot.drifts.b));
    vec3 albedo = mix(vec3(0.215, 0.165, 0.10), vec3(0.13, 0.10, 0.06), damp) * (0.4 + 0.8 * grit.a + 0.4 * spot.clumps.a);
    // Moss and dead grass take hold wherever nothing is planted.
    float moss = smoothstep(0.45, 0.57, 0.55 * spot.drifts.b + 0.25 * spot.clumps.a + 0.2 * grit.b);
    albedo = mix(albedo, vec3(0.135, 0.135, 0.045) * (0.5 + 1.4 * strewn.r), 0.7 * moss);

    // A pebble is lit by how much lower it is a little towards the sun.
    Spot sunward = spot;
    sunward.at.xz += scene.sun_direction.xz * 0.012;
    float gravel = fall(0.42, 0.55, spot.clumps.b);
    float pebble = gravel * smoothstep(0.0, 0.3, strewn.b);
    float rounded = clamp(1.0 + gravel * 2.6 * (strewn.b - laid_flat(litter, sunward, 2.0).b), 0.2, 1.5);
    albedo = mix(albedo, vec3(0.26, 0.23, 0.19) * (0.45 + 0.8 * strewn.a), pebble);
    vec2 tilt = (grit.ba - 0.5) * 0.9 + (spot.clumps.ba - 0.5) * 0.35;
    return albedo * matte_light(normalize(spot.normal + vec3(tilt.x, 0.0, tilt.y)), spot.sun * rounded, spot.sky);
}

vec3 rock(Spot spot) {
    vec4 slabs = hung_upright(spot, 128.0);
    vec4 chips = hung_upright(spot, 16.0);
    vec4 grain = hung_upright(spot, 2.0);
    float bed = fract(spot.at.y * 0.25 + 4.0 * slabs.r + 0.8 * chips.g);
    float blur = min(0.5 * (abs(spot.along_x.y) + abs(spot.along_y.y)), 1.0);
    float undercut = mix(fall(0.03, 0.25, bed) * smoothstep(0.0, 0.03, bed), 0.13, blur) * smoothstep(0.4, 0.6, slabs.b);
    vec3 albedo = mix(vec3(0.12, 0.12, 0.11), vec3(0.205, 0.19, 0.15), smoothstep(0.3, 0.7, slabs.g));
    albedo *= (0.1 + 0.6 * (chips.a + slabs.a + grain.a)) * (1.0 - 0.6 * undercut);
    // Rounding breaks the bumps into flat faces.
    vec3 bumps = (slabs.gba - 0.5) * 1.1 + mix(round((chips.rgb - 0.5) * 9.0) / 9.0, chips.rgb - 0.5, blur) * 1.3;
    return albedo * matte_light(normalize(spot.normal + bumps + (grain.gba - 0.5)), spot.sun, spot.sky);
}

// Far blades stand upright, so their grain isn't foreshortened as the ground's is. This noise is stretched along the
// two nearest of some fixed headings, whose slopes are sixteenths so that it repeats with NOISE_PERIOD.
float far_grain(Spot spot) {
    mat2 axes = abs(position.x) > abs(position.z) ? mat2(0.0, 1.0, 1.0, 0.0) : mat2(1.0);
    vec2 sight = axes * position.xz;
    float heading = 16.0 * sight.x / (sight.y + 1e-20);
    vec2 shares = normalize(vec2(1.0 - fract(heading), fract(heading)));
    float grain = 0.0;
    for (int i = 0; i < 2; ++i) {
        mat2 to_uv = mat2(1.0, 0.0, -(floor(heading) + float(i)) / 16.0, 0.125) * axes / 16.0;
        grain += shares[i] * (textureGrad(scene_noise, to_uv * spot.at.xz, to_uv * spot.along_x.xz, to_uv * spot.along_y.xz).a - 0.5);
    }
    return grain;
}

// What shows between the blades.
vec3 thatch(Spot spot, vec4 strewn, vec3 grass) {
    vec3 straw = mix(grass, grass.g * vec3(1.25, 0.95, 0.4), smoothstep(0.7, 1.0, strewn.g));
    return straw * (0.16 + 1.0 * strewn.r) * matte_light(spot.normal, 0.25 * spot.sun + 0.45 * spot.sun * strewn.r, spot.sky);
}

void main() {
    vec4 relief = ground_sample(ground_relief, position.xz);
    vec4 cover = ground_sample(ground_cover, position.xz);
    float range = length(position);
    Spot spot = Spot(scene.noise_origin + position, dFdx(position), dFdy(position), relief_normal(relief), vec4(0.0),
                     vec4(0.0), under_clouds(position), relief.w);
    spot.drifts = laid_flat(scene_noise, spot, NOISE_PERIOD);
    spot.clumps = laid_flat(scene_noise, spot, 32.0);
    float sun_on_field = spot.sun * sun_on_grass(relief);
    spot.sun *= relief.z * through_leaves(cascade_shadow(position, spot.normal));

    // Far levels are smoother than the ground, so a gentler slope counts as rock there.
    float upright = spot.normal.y + 0.2 * spot.clumps.b + 0.4 * spot.drifts.a - 0.3 - min(range / 30000.0, 0.06);
    float stony = fall(0.76, 0.80, upright);
    vec2 shares = sward_far_shares(cover.a + 0.9 * (spot.clumps.a - 0.5) * min(4.0 * cover.a, 1.0), range, scene.grass_distance);
    float grassy = shares.x * (1.0 - stony * smoothstep(0.8, 2.0, range / scene.grass_distance));
    // Where the blades give out, the ground stands in for them.
    float canopy = shares.y;
    vec3 grass = drifted(cover.rgb * cover.rgb, spot.drifts, spot.normal);

    vec3 light = vec3(0.0);
    if (grassy * canopy < 1.0) {
        vec4 strewn = laid_flat(litter, spot, 2.0);
        light += thatch(spot, strewn, grass) * (grassy * (1.0 - canopy));
        if (grassy < 1.0 && stony < 1.0) light += soil(spot, strewn) * ((1.0 - grassy) * (1.0 - stony));
        if (grassy < 1.0 && stony > 0.0) light += rock(spot) * ((1.0 - grassy) * stony);
    }
    if (grassy * canopy > 0.0) {
        vec4 tufts = laid_flat(scene_noise, spot, 128.0);
        // From above there is no foreshortening to make up for.
        float grain = mix(far_grain(spot), spot.clumps.a - 0.5, smoothstep(0.15, 0.5, -dot(spot.normal, position) / range));
        grass *= 0.75 + 0.5 * tufts.a + 1.6 * grain;
        grass *= 1.0 - 0.3 * smoothstep(300.0, 2500.0, range);  // Darker far off, so that the haze shows depth.
        vec2 tilt = (tufts.ba + spot.drifts.ab - 1.0) * 0.4;
        light += sward_field_light(grass, normalize(spot.normal + vec3(tilt.x, 0.0, tilt.y)), -position / range,
                                   scene.sun_direction, scene.sun_colour * sun_on_field, scene.sky_light * spot.sky,
                                   sward_gust(position.xz, scene.gusts) * fall(100.0, 900.0, range)) *
                 (grassy * canopy);
    }
    light = through_haze(light, position);

    float beyond = smoothstep(0.75, 1.0, length(position.xz) / scene.horizon_distance);
    colour = vec4(beyond > 0.0 ? mix(light, clear_sky(position / range), beyond) : light, 1.0);

#if HOLES
    vec2 size = vec2(textureSize(ground_holes, 0).xy);
    ivec2 quad = ivec2(floor(ground_uv(position.xz, level).xy * size - 0.5)) & (ivec2(size) - 1);
    if (texelFetch(ground_holes, ivec3(quad, int(level)), 0).r > 0.0) discard;
#endif
}
