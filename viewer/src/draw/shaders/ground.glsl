// Reads the ground maps: a layer for each level, twice as coarse as the one before, wrapping around as the eye moves.

layout(binding = HEIGHT_UNIT) uniform sampler2DArray ground_heights;
layout(binding = RELIEF_UNIT) uniform sampler2DArray ground_relief;  // Normal x and z, sun seen, sky seen.
layout(binding = COVER_UNIT) uniform sampler2DArray ground_cover;    // Square root of the grass's colour, and its cover.

// 0 at the eye, and 1 where the finest level has given way to the next.
float ground_reach(vec2 offset) {
    vec2 posts = abs(offset * scene.posts_per_metre);
    return max(posts.x, posts.y) / scene.level_reach;
}

float finest_level(float reach) { return min(ceil(log2(max(reach, 1.0))), scene.last_level); }

// How far a level has turned into the next, at this share of its own reach.
float level_blend(float reach) { return clamp((reach - 0.72) * 4.0, 0.0, 1.0); }

vec3 ground_uv(vec2 offset, float level) {
    vec4 origin = scene.level_origins[int(level)];
    return vec3(origin.xy + offset * origin.zw, level);
}

vec4 ground_sample(sampler2DArray map, vec2 offset) {
    float reach = ground_reach(offset);
    float level = finest_level(reach);
    float blend = level_blend(reach * exp2(-level));
    vec4 fine = textureLod(map, ground_uv(offset, level), 0.0);
    if (blend <= 0.0) return fine;
    return mix(fine, textureLod(map, ground_uv(offset, min(level + 1.0, scene.last_level)), 0.0), blend);
}

vec3 relief_normal(vec4 relief) { return vec3(relief.x, sqrt(max(1.0 - dot(relief.xy, relief.xy), 0.0)), relief.y); }

// A slope that faces away from the sun shades its own grass. This is what gives far hills their shape.
float sun_on_grass(vec4 relief) {
    float facing = dot(relief_normal(relief), scene.sun_direction) - scene.sun_direction.y;
    return relief.z * clamp(0.88 + 1.3 * facing, 0.3, 1.0);
}

// A field is never one colour: it has lush drifts and sunburnt ones, and is darker and coarser where it is steep.
vec3 drifted(vec3 grass, vec4 drifts, vec3 normal) {
    float sunburn = (drifts.r - 0.5) * 3.0;
    float steep = fall(0.86, 0.97, normal.y + 0.25 * (drifts.a - 0.5));
    return grass * (1.0 + sunburn * vec3(0.36, 0.16, 0.10)) * (0.62 + 0.76 * drifts.b) * (1.0 - steep * vec3(0.42, 0.42, 0.25));
}

vec2 drift_uv(vec2 offset) { return (scene.noise_origin.xz + offset) / NOISE_PERIOD; }
