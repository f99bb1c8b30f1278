// Works out one level's normals, and how much of the sun and the sky the hills leave each post.

layout(local_size_x = BAKE_GROUP_SIZE, local_size_y = BAKE_GROUP_SIZE) in;
layout(binding = 0, rgba16f) writeonly uniform image2DArray relief;
layout(location = 0) uniform int level;
layout(location = 1) uniform ivec2 first_post;
layout(location = 2) uniform vec2 first_offset;  // From the eye to the first post.

ivec3 texel_of(ivec2 post) { return ivec3(post & (imageSize(relief).x - 1), level); }

float height_or(ivec2 post, float otherwise) {
    float height = texelFetch(ground_heights, texel_of(post), 0).r;
    return height > NO_HEIGHT ? height : otherwise;
}

float rise_to(vec2 offset, float at_least_level, float from) {
    if (any(lessThan(offset, scene.ground_bounds.xy)) || any(greaterThan(offset, scene.ground_bounds.zw))) return NO_HEIGHT;
    float reach = ground_reach(offset);
    if (reach > exp2(scene.last_level)) return NO_HEIGHT;
    float coarse = clamp(at_least_level, finest_level(reach), scene.last_level);
    return textureLod(ground_heights, ground_uv(offset, coarse), 0.0).r - from;
}

float sun_seen(vec2 offset, float height, float spacing) {
    float across = max(length(scene.sun_direction.xz), 1e-3);
    float seen = 1.0;
    float posts = 1.5;
    for (int i = 0; i < 22; ++i, posts *= 1.36) {
        float run = posts * spacing;
        float coarse = float(level) + max(floor(log2(posts / 16.0)), 0.0);
        float rise = rise_to(offset + scene.sun_direction.xz / across * run, coarse, height + 0.3 + 0.1 * spacing);
        seen = min(seen, 0.5 + 14.0 * (scene.sun_direction.y / across - rise / run));
    }
    return smoothstep(0.0, 1.0, seen);
}

float sky_seen(vec2 offset, float height, vec2 slope, float spacing) {
    float hidden = 0.0;
    for (int i = 0; i < 6; ++i) {
        vec2 reach = vec2(sin(float(i) * 2.4), cos(float(i) * 2.4)) * spacing * (2.0 + float(i) * 2.0);
        float rise = rise_to(offset + reach, float(level), height) - dot(slope, reach);
        hidden += clamp(rise / length(reach), 0.0, 1.0);
    }
    return 1.0 - hidden / 6.0;
}

void main() {
    ivec2 post = first_post + ivec2(gl_GlobalInvocationID.xy);
    vec2 spacing = exp2(float(level)) / scene.posts_per_metre;
    vec2 offset = first_offset + vec2(gl_GlobalInvocationID.xy) * spacing;
    vec4 result = vec4(0.0, 0.0, 1.0, 1.0);
    float height = height_or(post, NO_HEIGHT);
    if (height > NO_HEIGHT && all(greaterThan(offset, scene.ground_bounds.xy - 2.0 * spacing)) &&
        all(lessThan(offset, scene.ground_bounds.zw + 2.0 * spacing))) {
        vec2 slope = vec2(height_or(post + ivec2(1, 0), height) - height_or(post - ivec2(1, 0), height),
                          height_or(post + ivec2(0, 1), height) - height_or(post - ivec2(0, 1), height)) /
                     (2.0 * spacing);
        float stride = max(spacing.x, spacing.y);
        result = vec4(normalize(vec3(-slope.x, 1.0, -slope.y)).xz, sun_seen(offset, height, stride),
                      sky_seen(offset, height, slope, stride));
    }
    imageStore(relief, texel_of(post), result);
}
