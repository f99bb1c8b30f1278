// Reads the ground maps: a layer for each level, twice as coarse as the one before, wrapping around as the eye moves.

layout(binding = HEIGHT_UNIT) uniform sampler2DArray ground_heights;
layout(binding = RELIEF_UNIT) uniform sampler2DArray ground_relief;  // Normal x and z, sun seen, sky seen.
layout(binding = COVER_UNIT) uniform sampler2DArray ground_cover;    // Several slices for each level.
// The same for levels between the posts. They are twice as wide, so the last ends where the posts' first does.
layout(binding = FINE_COVER_UNIT) uniform sampler2DArray fine_cover;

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

vec4 cover_texel(sampler2DArray map, vec4 origin, float level, vec2 offset, float slice) {
    return textureLod(map, vec3(origin.xy + offset * origin.zw, level * scene.cover_slices + slice), 0.0);
}

// If there are fine levels, they are 0 and below.
vec4 cover_at(float level, vec2 offset, float slice) {
    if (scene.fine_levels == 0.0 || level > 0.0) return cover_texel(ground_cover, scene.level_origins[int(level)], level, offset, slice);
    level += scene.fine_levels - 1.0;
    return cover_texel(fine_cover, scene.fine_origins[int(level)], level, offset, slice);
}

vec4 cover_sample(vec2 offset, float slice) {
    float reach = ground_reach(offset);
    float level = clamp(ceil(log2(reach + 1e-6)), min(1.0 - scene.fine_levels, 0.0), scene.last_level);
    float blend = level_blend(reach * exp2(-level));
    vec4 fine = cover_at(level, offset, slice);
    return blend <= 0.0 ? fine : mix(fine, cover_at(min(level + 1.0, scene.last_level), offset, slice), blend);
}

vec3 relief_normal(vec4 relief) { return vec3(relief.x, sqrt(max(1.0 - dot(relief.xy, relief.xy), 0.0)), relief.y); }

// A slope that faces away from the sun shades its own grass. This is what gives far hills their shape.
float sun_on_grass(vec4 relief) {
    float facing = dot(relief_normal(relief), scene.sun_direction) - scene.sun_direction.y;
    return relief.z * clamp(0.88 + 1.3 * facing, 0.3, 1.0);
}

// A field is never one colour: it has lush drifts and sunburnt ones, and is darker and coarser where it is steep.
// A lawn has little of that.
vec3 drifted(vec3 grass, vec4 drifts, vec3 normal, float lawn) {
    float sunburn = (drifts.r - 0.5) * 3.0 * (1.0 - scene.frost);
    float steep = fall(0.86, 0.97, normal.y + 0.25 * (drifts.a - 0.5));
    vec3 wild = (1.0 + sunburn * vec3(0.36, 0.16, 0.10)) * (0.62 + 0.76 * drifts.b) * (1.0 - steep * vec3(0.42, 0.42, 0.25));
    return grass * mix(wild, vec3(1.0), 0.85 * lawn);
}

vec2 drift_uv(vec2 offset) { return (scene.noise_origin.xz + offset) / NOISE_PERIOD; }
