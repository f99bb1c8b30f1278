// The place of the terrain that a fragment shows, and the ways of laying a texture on it.

in vec3 position;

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

// Seen at a slant, a line that is finer than the posts would fall between two rows of pixels, and break into dashes.
vec4 cover_across_pixel(vec2 along_x, vec2 along_y, float slice) {
    if (scene.fine_levels == 0.0) return cover_sample(position.xz, slice);
    vec2 longer = dot(along_x, along_x) > dot(along_y, along_y) ? along_x : along_y;
    float posts_a_texel = max(ground_reach(position.xz) * 0.5, exp2(-scene.fine_levels));
    float taps = clamp(ceil(length(longer * scene.posts_per_metre) / posts_a_texel), 1.0, 8.0);
    vec4 sum = vec4(0.0);
    for (float tap = 0.5; tap < taps; ++tap) sum += cover_sample(position.xz + longer * (tap / taps - 0.5), slice);
    return sum / taps;
}

// Sizes are powers of two that divide NOISE_PERIOD, so the pattern carries on where the origin wraps.
vec4 laid_flat(sampler2D tile, Spot spot, float size) {
    return textureGrad(tile, spot.at.xz / size, spot.along_x.xz / size, spot.along_y.xz / size);
}

// Turned by a matrix of whole numbers, which keeps the period and hides that two layers are one texture.
vec4 laid_askew(sampler2D tile, Spot spot, float size) {
    mat2 to_uv = mat2(2.0, 1.0, 1.0, -2.0) / size;
    return textureGrad(tile, to_uv * mod(spot.at.xz, size), to_uv * spot.along_x.xz, to_uv * spot.along_y.xz);
}

// Projected along x and along z, and squashed into strata.
vec4 hung_upright(Spot spot, float size) {
    vec2 scale = vec2(1.0, 2.0) / size;
    return mix(textureGrad(scene_noise, spot.at.xy * scale, spot.along_x.xy * scale, spot.along_y.xy * scale),
               textureGrad(scene_noise, spot.at.zy * scale, spot.along_x.zy * scale, spot.along_y.zy * scale),
               smoothstep(-0.3, 0.3, abs(spot.normal.x) - abs(spot.normal.z)));
}

// Blades stand upright, so their grain isn't foreshortened as the ground's is. This stretches a tile away from the eye,
// along the two nearest of some fixed headings, whose slopes are sixteenths so that it repeats with NOISE_PERIOD.
// It returns the difference from a half.
vec4 stood_up(sampler2D tile, Spot spot, float size) {
    mat2 axes = abs(position.x) > abs(position.z) ? mat2(0.0, 1.0, 1.0, 0.0) : mat2(1.0);
    vec2 sight = axes * position.xz;
    float heading = 16.0 * sight.x / (sight.y + 1e-20);
    vec2 shares = normalize(vec2(1.0 - fract(heading), fract(heading)));
    vec4 grain = vec4(0.0);
    for (int i = 0; i < 2; ++i) {
        mat2 to_uv = mat2(1.0, 0.0, -(floor(heading) + float(i)) / 16.0, 0.125 * sign(sight.y)) * axes / size;
        grain += shares[i] * (textureGrad(tile, to_uv * spot.at.xz, to_uv * spot.along_x.xz, to_uv * spot.along_y.xz) - 0.5);
    }
    return grain;
}
