// How a field of grass looks from afar. Far blades use these very functions, so a host's terrain that calls them
// carries on where the grass ends. It follows gust_layers.glsl.

// Smooth value noise from 0 to 1 that repeats every 256 units.
float sward_lattice(ivec2 point) {
    uint x = (uint(point.x) & 255u) * 0x9e3779b1u + (uint(point.y) & 255u) * 0x85ebca77u;
    x = (x ^ (x >> 15)) * 0x2c1b3c6du;
    x = (x ^ (x >> 13)) * 0x297a2d39u;
    return float(x >> 8) * (1.0 / 16777216.0);
}

float sward_noise(ivec2 cell, vec2 fraction) {
    vec2 t = fraction * fraction * (3.0 - 2.0 * fraction);
    return mix(mix(sward_lattice(cell), sward_lattice(cell + ivec2(1, 0)), t.x),
               mix(sward_lattice(cell + ivec2(0, 1)), sward_lattice(cell + ivec2(1, 1)), t.x), t.y);
}

float sward_noise(vec2 point) { return sward_noise(ivec2(floor(point)), fract(point)); }

// The wind's strength above or below its mean, at an offset in the ground plan.
//   gusts[0]  from an offset to the noise's coordinates, along and across the wind
//   gusts[1]  those coordinates at the origin, for the large and the small gusts
//   gusts[2]  x: the amplitude; y: the mean; zw: the coordinates of the swell, which bends the gusts' fronts
float sward_gust(vec2 offset, vec4 gusts[3]) {
    vec2 point = vec2(dot(offset, gusts[0].xy), dot(offset, gusts[0].zw));
    float swell = sward_noise(point * sward_swell + gusts[2].zw) - 0.5;
    float large = sward_noise(point * sward_large_gusts + gusts[1].xy + vec2(swell * 2.0, 0.0)) - 0.5;
    float small = sward_noise(point * sward_small_gusts + gusts[1].zw) - 0.5;
    return clamp(large * 1.9 + small * 0.8 + swell * 0.9, -1.0, 1.0) * gusts[2].x;
}

// The share of the sun that a canopy reflects (x) and lets through (y). Upright blades catch a low sun that the
// ground does not, and hide their own shadows when it is behind the eye.
vec2 sward_canopy(vec3 ground_normal, vec3 to_eye, vec3 to_sun) {
    float facing = dot(ground_normal, to_sun);
    float reached = clamp(facing * 1.7 + 0.45, 0.12, 1.0);
    float behind = 0.5 - 0.5 * dot(to_eye, to_sun);
    float reflected = (0.38 + 0.32 * max(facing, 0.0)) * (1.2 - 0.85 * behind);
    return reached * vec2(reflected, 0.12 + 0.7 * behind * behind * behind);
}

// Light that has passed through a leaf is warmer and more saturated than light that has bounced off it.
const vec3 sward_through_tint = vec3(1.4, 1.25, 0.5);

// The share of the sky's light that falls on a leaf which sees `open` of the sky. The rest has come through other leaves
// or off them, and so has their hue, and reaches deeper.
vec3 sward_skylight(vec3 albedo, float open, float translucency) {
    vec3 hue = sqrt(max(albedo, 0.0) / max(max(albedo.r, albedo.g), max(albedo.b, 1e-4)));
    return open + hue * vec3(1.1, 1.0, 0.7) * ((0.3 + 0.7 * translucency) * mix(open, sqrt(max(open, 0.0)), 0.5));
}

// Leaves that pass light on to their neighbours keep only this share of the sun's.
const float sward_sun_kept = 0.85;

// Blades that a gust has bent show their paler, waxy sides.
vec3 sward_gust_colour(vec3 colour, float gust) {
    gust = clamp(gust, -0.3, 0.3);
    return colour * (1.0 + 1.15 * gust) + colour.g * max(gust, 0.0) * vec3(0.5, 0.25, 0.6);
}

// Far meshes and flowers show a gust only as a wave of light.
float sward_gust_shade(float gust) { return 1.0 + clamp(gust, -0.3, 0.3); }

// The radiance of a field of `colour` (see sward::field_colour), with a default look's translucency and occlusion.
vec3 sward_field_light(vec3 colour, vec3 normal, vec3 to_eye, vec3 to_sun, vec3 sun, vec3 sky, float gust) {
    vec2 canopy = sward_canopy(normal, to_eye, to_sun);
    // From above, one sees further down into its shade.
    float open = mix(0.78, 0.56, smoothstep(0.05, 0.45, dot(normal, to_eye)));
    return sward_gust_colour(colour, gust) *
           (open * sward_sun_kept * sun * (canopy.x + 0.6 * canopy.y * sward_through_tint) + sky * sward_skylight(colour, 0.85 * open, 0.6));
}
