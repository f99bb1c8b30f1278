// What every pass knows of the frame, the grass's included. Positions are relative to the eye.

// The twin of SceneBlock.
layout(std140, binding = SCENE_BLOCK) uniform Scene {
    mat4 view_projection;
    mat4 cascades[CASCADES];
    vec4 cascade_texels;
    vec4 gusts[3];
    vec3 sun_direction;
    float cloud_cover;
    vec3 sun_colour;
    float cloud_turn;
    vec3 sky_light;
    float cloud_shadow;
    vec3 bounce_light;
    float haze;
    vec3 zenith;
    float grass_distance;
    vec3 horizon;
    float horizon_distance;
    vec3 sun_glow;
    float level_reach;
    vec3 noise_origin;
    float last_level;
    vec2 cloud_origin;
    vec2 posts_per_metre;
    vec4 level_origins[MAX_LEVELS];
    vec4 fine_origins[MAX_FINENESS];
    vec4 ground_bounds;
    float fine_levels;
    float cover_slices;
    float eye_altitude;
    float thinness;
    vec2 mist_origin;
    float mist;
    float mist_height;
    float mist_warp;
    float frost;
    float summer;
} scene;

// Four fields of tiling noise around 0.5.
layout(binding = NOISE_UNIT) uniform sampler2D scene_noise;

float fall(float from, float to, float value) { return 1.0 - smoothstep(from, to, value); }

float pixel_noise(vec2 pixel) {
    uvec2 bits = uvec2(pixel) * uvec2(0x9E3779B1u, 0x85EBCA77u);
    uint mixed = (bits.x ^ (bits.y >> 13) ^ bits.y) * 0x7FEB352Du;
    return float(((mixed ^ (mixed >> 15)) * 0x846CA68Bu) >> 8) / 16777216.0;
}

// Schlick's phase function, scaled so that even scattering is 1.
float forward_scatter(float cosine, float forwardness) {
    float spread = 1.0 - forwardness * cosine;
    return (1.0 - forwardness * forwardness) / (spread * spread);
}

vec3 clear_sky(vec3 ray) {
    float low = exp2(-7.5 * max(ray.y, 0.0));
    float toward_sun = dot(ray, scene.sun_direction);
    float glow = forward_scatter(toward_sun, 0.6) * (0.34 * low * sqrt(low)) + 0.011 * forward_scatter(toward_sun, 0.985);
    return mix(scene.zenith, scene.horizon, low) + scene.sun_glow * glow;
}

// The mist before the ground (slice 0) and before the sky (slice 1): its light, and how much shows through it.
layout(binding = MIST_UNIT) uniform sampler2DArray mist_map;
const float mist_knee = MIST_KNEE;
const float mist_rim = 0.49;

// The map is a disc about the eye, whose texels grow with the distance.
vec2 mist_uv(vec2 offset) {
    float range = length(offset) + 1e-4;
    return 0.5 + offset * (mist_rim * min(scene.mist_warp * log2(1.0 + range / mist_knee), 1.0) / range);
}

vec3 behind_mist(vec3 light, vec3 uv) {
    vec4 mist = textureLod(mist_map, uv, 0.0);
    return light * mist.a + mist.rgb;
}

vec3 misted_sky(vec3 light, vec3 ray) {
    if (scene.mist == 0.0) return light;
    float outward = mist_rim * (1.0 - sqrt(max(ray.y, 0.0)));
    return behind_mist(light, vec3(0.5 + ray.xz * (outward / (length(ray.xz) + 1e-6)), 1.0));
}

// Blue is lost and gained first. The air thins with height, so steep sight lines see less of it. All that is
// drawn stands near the ground, and has the mist of the ground under it.
vec3 through_air(vec3 light, vec3 position) {
    float range = length(position);
    vec3 clear = exp2(vec3(-1.0, -1.25, -1.7) * (range * scene.haze / (1.0 + abs(position.y) / 500.0)));
    light = mix(clear_sky(position / range), light, clear);
    return scene.mist == 0.0 ? light : behind_mist(light, vec3(mist_uv(position.xz), 0.0));
}

float under_clouds(vec3 position) {
    vec2 uv = scene.cloud_origin + position.xz / CLOUD_PERIOD;
    float cloud = textureLod(scene_noise, uv, 1.0).g;
    float edge = mix(0.70, 0.42, scene.cloud_cover);
    // Weaker around the eye, as if it had adjusted to the shade.
    float strength = scene.cloud_shadow * mix(0.3, 1.0, smoothstep(0.0, 250.0, length(position)));
    return 1.0 - strength * smoothstep(edge - 0.03, edge + 0.06, cloud);
}

// What casts the cascades' shadows is nearly all leaves, which let some light through.
float through_leaves(float lit) { return mix(0.16, 1.0, lit); }
