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
