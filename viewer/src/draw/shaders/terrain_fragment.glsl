#if HOLES
layout(binding = HOLE_UNIT) uniform sampler2DArray ground_holes;
#endif

layout(binding = LITTER_UNIT) uniform sampler2D litter;

// r: 0.5 on a straw's edge, and more inside; g: that straw's shade; b: upright blades; a: crumbs of soil.
layout(binding = THATCH_UNIT) uniform sampler2D thatch_tile;

flat in float level;
out vec4 colour;

// Frost settles on what faces up, and most on what stands proud. `grain` is around 1.
vec3 frosted(vec3 albedo, Spot spot, float grain) {
    return mix(albedo, vec3(0.52, 0.56, 0.60), scene.frost * clamp(0.55 * grain * spot.normal.y + spot.clumps.a - 0.5, 0.0, 1.0));
}

vec3 soil(Spot spot, float grain) {
    vec4 strewn = laid_flat(litter, spot, 2.0);
    vec4 grit = laid_flat(scene_noise, spot, 4.0);
    float damp = smoothstep(0.38, 0.62, 0.5 * (spot.clumps.g + spot.drifts.b));
    vec3 albedo = mix(vec3(0.215, 0.165, 0.10), vec3(0.13, 0.10, 0.06), damp) * (0.4 + 0.8 * grit.a + 0.4 * spot.clumps.a);
    // Moss and dead grass take hold wherever nothing is planted.
    float moss = smoothstep(0.45, 0.57, 0.55 * spot.drifts.b + 0.25 * spot.clumps.a + 0.2 * grit.b);
    albedo = mix(albedo, vec3(0.135, 0.135, 0.045) * (0.5 + 1.4 * strewn.r), 0.7 * moss);

    vec4 chips = laid_askew(litter, spot, 2.0);
    albedo *= 1.0 + 1.4 * chips.b * (chips.a - 0.3) + 0.5 * (chips.r - 0.25) * chips.g;

    // Pebbles sink into the soil where the gravel ends. One is lit by how much lower it is a little towards the sun.
    Spot sunward = spot;
    sunward.at.xz += scene.sun_direction.xz * 0.012;
    float sunk = 0.6 * smoothstep(0.40, 0.60, spot.clumps.b);
    float height = max(strewn.b - sunk, 0.0);
    float pebble = smoothstep(0.0, 0.2, height);
    float rounded = clamp(1.0 + 2.6 * (height - max(laid_flat(litter, sunward, 2.0).b - sunk, 0.0)), 0.2, 1.5);
    albedo = mix(albedo, vec3(0.26, 0.23, 0.19) * (0.45 + 0.8 * strewn.a), pebble);
    vec2 tilt = (grit.ba - 0.5) * 1.4 + (spot.clumps.ba - 0.5) * 0.35;
    return frosted(albedo * mix(grain, 1.0, 0.6 * pebble), spot, grain) * matte_light(normalize(spot.normal + vec3(tilt.x, 0.0, tilt.y)), spot.sun * rounded, spot.sky);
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
    return frosted(albedo, spot, 2.0 * chips.a) * matte_light(normalize(spot.normal + bumps + (grain.gba - 0.5)), spot.sun, spot.sky);
}

// Lays a tile's straws over `under`, with their shadows. Their edges stay sharp however near the eye comes. `texels` is
// how many of the tile's a pixel covers.
vec3 strewn_with(vec3 under, vec4 tile, float texels, vec3 green, vec3 dry, float amount) {
    float blur = min(0.02 + 0.12 * texels, 0.6);
    vec3 straw = mix(green, dry, smoothstep(0.35, 0.75, tile.g)) * (0.45 + 0.9 * tile.r) * (0.6 + 1.6 * abs(tile.g - 0.5));
    return mix(under * (1.0 - amount * tile.r), straw, amount * clamp((tile.r - 0.5) / (2.0 * blur) + 0.5, 0.0, 1.0));
}

// What shows between the blades: on a lawn its own clippings, and under long grass dead straw on dark earth.
vec3 thatch(Spot spot, vec4 fine, vec3 grass, float lawn) {
    float texels = 512.0 * min(length(spot.along_x), length(spot.along_y));
    float wild = 1.0 - lawn;
    vec3 dry = mix(grass, grass.g * vec3(1.15, 0.95, 0.38), (0.45 + 0.45 * wild) * (1.0 - scene.frost));
    vec3 albedo = mix(grass.g * vec3(0.62, 0.46, 0.24), grass, 0.25 + 0.5 * lawn) * (0.15 + 1.5 * fine.a) * (1.0 - 0.3 * lawn);
    albedo = strewn_with(albedo, fine, texels * 4.0, grass * (0.75 + 0.35 * lawn), dry * (0.75 + 0.35 * lawn), 1.0);
    if (lawn > 0.0) {
        albedo = strewn_with(albedo, laid_askew(thatch_tile, spot, 1.0), texels * 2.2, 1.35 * grass, 1.2 * dry, lawn);
        // Clippings lie in wisps, which show from further off than the clippings do.
        albedo *= 1.0 + lawn * 1.2 * (laid_flat(scene_noise, spot, 2.0).a - 0.5);
    }
    if (wild > 0.0) albedo = strewn_with(albedo, laid_askew(thatch_tile, spot, 2.0), texels * 1.1, grass, dry, wild);
    // Under long grass its light has come through the leaves. Further off it also stands for the blades that are left out.
    vec3 filtered = sqrt(grass / max(max(grass.r, grass.g), max(grass.b, 1e-4)));
    return albedo * mix(vec3(1.0), filtered * mix(1.2, 0.68, fall(8.0, 35.0, length(position))), wild);
}

// The grass where there are no blades to show it.
vec3 field(Spot spot, vec3 grass, float lawn, float range, float sun) {
    vec4 tufts = laid_flat(scene_noise, spot, 128.0);
    float wild = 1.0 - 0.85 * lawn;
    // From above there is no foreshortening to make up for.
    float from_above = smoothstep(0.15, 0.5, -dot(spot.normal, position) / range);
    float grain = spot.clumps.a - 0.5;
    if (from_above < 1.0) grain = mix(stood_up(scene_noise, spot, 16.0).a, grain, from_above);
    grass *= 1.0 + wild * (0.5 * tufts.a - 0.25 + 1.6 * grain);
    if (lawn > 0.0) grass *= 1.0 + lawn * 1.2 * (laid_flat(scene_noise, spot, 8.0).a - 0.5);
    // Where the settings leave blades out, painted ones stand in the gaps.
    if (scene.thinness > 0.0 && range < 40.0)
        grass *= max(1.0 + 2.2 * wild * scene.thinness * fall(20.0, 40.0, range) * stood_up(thatch_tile, spot, 2.0).b, 0.15);
    // Among the last blades they are the canopy's depths.
    grass *= 1.0 - 0.7 * wild * scene.thinness * fall(0.25, 0.75, range / clamp(scene.grass_distance, 1.0, 200.0));
    grass *= 1.0 - 0.3 * smoothstep(300.0, 2500.0, range);  // Darker far off, so that the haze shows depth.
    vec2 tilt = (tufts.ba + spot.drifts.ab - 1.0) * (0.4 * wild);
    return sward_field_light(grass, normalize(spot.normal + vec3(tilt.x, 0.0, tilt.y)), -position / range, scene.sun_direction,
                             scene.sun_colour * sun, scene.sky_light * spot.sky,
                             wild * sward_gust(position.xz, scene.gusts) * fall(100.0, 900.0, range));
}

// Lays flowers over the field's `light`, where they have given out.
vec3 in_flower(vec3 light, Spot spot, float range, float sun) {
    float share = sward_far_bloom_share(range, scene.grass_distance);
    vec4 bloom = share > 0.0 ? cover_sample(position.xz, BLOOM_SLICE) : vec4(0.0);
    if (bloom.a == 0.0) return light;
    bloom *= bloom;
    vec3 to_eye = -position / range;
    // From above they are twice as large, or the eye would mix them after all.
    vec2 sides = vec2(length(spot.along_x), length(spot.along_y));
    float pixel = max(max(sides.x, sides.y), 2.0 * min(sides.x, sides.y));
    vec3 petals = sward_bloom_light(bloom, spot.normal, to_eye, scene.sun_direction, scene.sun_colour * sun, scene.sky_light * spot.sky);
    petals *= (0.4 + 1.2 * spot.clumps.a) * sward_gust_shade(sward_gust(position.xz, scene.gusts) * fall(100.0, 900.0, range));
    return mix(light, petals, sward_bloom_specks(bloom, share * sward_blooms_shown(bloom.a, spot.normal, to_eye), spot.at.xz, pixel));
}

// Near the eye, thatch gives way to soil in tufts and straws, and not in a fade.
float ragged(float grassy, Spot spot) {
    float sharp = fall(0.01, 0.06, min(length(spot.along_x), length(spot.along_y)));
    if (grassy <= 0.0 || grassy >= 1.0 || sharp == 0.0) return grassy;
    float tufts = 2.4 * (laid_flat(scene_noise, spot, 4.0).a - 0.5) + 0.7 * (laid_askew(thatch_tile, spot, 1.0).r - 0.25);
    return mix(grassy, smoothstep(0.3, 0.8, grassy + 2.0 * sqrt(grassy * (1.0 - grassy)) * tufts), sharp);
}

// The ground itself, of which the share `grassy` lies under grass.
vec3 near_ground(Spot spot, vec4 mapped, vec3 grass, float lawn, float grassy, float stony) {
    vec4 fine = laid_flat(thatch_tile, spot, 0.25);
    float grain = 0.4 + 1.2 * fine.a;
    vec4 own = vec4(0.0);
    if (palette.has_any) {
        own = palette_albedo(spot, mapped, grain * (0.5 + 0.7 * laid_flat(scene_noise, spot, 4.0).a + 0.3 * spot.clumps.a));
        own.rgb = frosted(own.rgb / max(own.a, 1e-4), spot, grain) * own.a;
    }
    // Long grass keeps more of the sun off the ground than its shadows show. Stubble stands up, and catches a low sun.
    vec3 sheltered = matte_light(normalize(spot.normal + 0.6 * lawn * scene.sun_direction), spot.sun * 0.5, spot.sky * (0.9 + 0.6 * lawn));
    vec3 light = own.rgb * mix(matte_light(spot.normal, spot.sun, spot.sky), sheltered, grassy);
    float built_in = 1.0 - own.a;
    if (built_in < 0.004) return light;
    grassy = ragged(grassy, spot);
    if (grassy > 0.0) light += thatch(spot, fine, grass, lawn) * sheltered * (built_in * grassy);
    if (grassy < 1.0 && stony < 1.0) light += soil(spot, grain) * (built_in * (1.0 - grassy) * (1.0 - stony));
    if (grassy < 1.0 && stony > 0.0) light += rock(spot) * (built_in * (1.0 - grassy) * stony);
    return light;
}

void main() {
    vec4 relief = ground_sample(ground_relief, position.xz);
    vec4 cover = cover_across_pixel(dFdx(position.xz), dFdy(position.xz), COLOUR_SLICE);
    vec2 habit = cover_sample(position.xz, HABIT_SLICE).rg;
    float lawn = habit.r;
    float range = length(position);
    Spot spot = Spot(scene.noise_origin + position, dFdx(position), dFdy(position), relief_normal(relief), vec4(0.0),
                     vec4(0.0), under_clouds(position), relief.w);
    spot.drifts = laid_flat(scene_noise, spot, NOISE_PERIOD);
    spot.clumps = laid_flat(scene_noise, spot, 32.0);

    // Far levels are smoother than the ground, so a gentler slope counts as rock there.
    float upright = spot.normal.y + 0.2 * spot.clumps.b + 0.4 * spot.drifts.a - 0.3 - min(range / 30000.0, 0.06);
    float stony = fall(0.76, 0.80, upright);
    // A lawn is closed, though its short leaves hide little. Thin long grass leaves bare patches.
    float patches = 0.9 * (spot.clumps.a - 0.5) * min(4.0 * cover.a, 1.0);
    vec2 shares = sward_far_shares(cover.a + mix(patches, cover.a, lawn), range, scene.grass_distance);
    float grassy = shares.x * (1.0 - stony * smoothstep(0.8, 2.0, range / scene.grass_distance));
    // Where the blades give out, the ground stands in for them.
    float canopy = grassy * mix(shares.y, 1.0, scene.thinness * smoothstep(1.2, 4.0, range));

    vec3 grass = drifted(cover.rgb * cover.rgb, spot.drifts, spot.normal, lawn);
    vec4 mapped = vec4(0.0);
    if (palette.has_any) {
        mapped = mapped_colour(position.xz, spot.along_x.xz, spot.along_y.xz);
        vec4 own = habit.g > 0.0 ? palette_for_grass(position.xz, mapped) * habit.g : vec4(0.0);
        grass = grass * (1.0 - own.a) + own.rgb;
    }

    vec3 light = vec3(0.0);
    if (canopy > 0.0) {
        float sun = spot.sun * sun_on_grass(relief);
        light += in_flower(field(spot, grass, lawn, range, sun), spot, range, sun) * canopy;
    }
    if (canopy < 0.999) {
        spot.sun *= relief.z * through_leaves(cascade_shadow(position, spot.normal));
        light += near_ground(spot, mapped, grass, lawn, (grassy - canopy) / (1.0 - canopy), stony) * (1.0 - canopy);
    }
    light = through_air(light, position);

    float beyond = smoothstep(0.75, 1.0, length(position.xz) / scene.horizon_distance);
    colour = vec4(beyond > 0.0 ? mix(light, misted_sky(clear_sky(position / range), position / range), beyond) : light, 1.0);

#if HOLES
    vec2 size = vec2(textureSize(ground_holes, 0).xy);
    ivec2 quad = ivec2(floor(ground_uv(position.xz, level).xy * size - 0.5)) & (ivec2(size) - 1);
    if (texelFetch(ground_holes, ivec3(quad, int(level)), 0).r > 0.0) discard;
#endif
}
