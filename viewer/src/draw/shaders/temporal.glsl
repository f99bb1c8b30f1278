// Temporal anti-aliasing: blends a jittered frame into what the frames before it showed of the same surface.

layout(local_size_x = BAKE_GROUP_SIZE, local_size_y = BAKE_GROUP_SIZE) in;

layout(binding = 0) uniform sampler2D radiance;
layout(binding = 1) uniform sampler2D depth;
layout(binding = HISTORY_UNIT) uniform sampler2D history;
layout(binding = MOTION_UNIT) uniform sampler2D grass_motion;  // Its alpha is 0 where there is no grass.
layout(rgba16f, binding = 0) writeonly uniform image2D blended;
layout(location = 0) uniform mat4 to_previous;  // From this frame's clip space to the last one's, without jitter.
layout(location = 4) uniform float least_share;  // Of this frame.

// Light is blended as it will look once tone mapped, so that a glint doesn't outweigh the frames around it.
vec3 compressed(vec3 light) {
    light = clamp(light, 0.0, 200.0);
    return light / (1.0 + max(light.r, max(light.g, light.b)));
}

vec3 expanded(vec3 light) { return light / max(1.0 - max(light.r, max(light.g, light.b)), 0.005); }

// Catmull-Rom, since a bilinear filter would blur the history a little more with each frame.
vec3 history_at(vec2 point) {
    vec2 t = fract(point - 0.5);
    vec2 weights[4] = vec2[](t * (t * (1.0 - 0.5 * t) - 0.5), 1.0 + t * t * (1.5 * t - 2.5), t * (0.5 + t * (2.0 - 1.5 * t)), t * t * (0.5 * t - 0.5));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 16; ++i) {
        ivec2 pixel = clamp(ivec2(floor(point - 0.5)) + ivec2(i & 3, i >> 2) - 1, ivec2(0), textureSize(history, 0) - 1);
        sum += compressed(texelFetch(history, pixel, 0).rgb) * weights[i & 3].x * weights[i >> 2].y;
    }
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = textureSize(radiance, 0);
    if (any(greaterThanEqual(pixel, size))) return;
    vec3 least = vec3(1.0);
    vec3 greatest = vec3(0.0);
    for (int i = 0; i < 9; ++i) {
        vec3 near = compressed(texelFetch(radiance, clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1), 0).rgb);
        least = min(least, near);
        greatest = max(greatest, near);
    }

    vec2 uv = (vec2(pixel) + 0.5) / vec2(size);
    vec4 motion = texelFetch(grass_motion, pixel, 0);
    vec4 clip = to_previous * vec4(uv * 2.0 - 1.0, texelFetch(depth, pixel, 0).r, 1.0);
    vec2 before = motion.a > 0.0 ? uv - motion.xy : clip.xy / clip.w * 0.5 + 0.5;
    vec3 light = compressed(texelFetch(radiance, pixel, 0).rgb);
    if (least_share < 1.0 && clip.w > 0.0 && before == clamp(before, 0.0, 1.0)) {
        // Blades that sway past each other share pixels, so the faster they move the less their history is worth.
        float share = max(least_share, min(0.1 * length((uv - before) * vec2(size)), 0.4));
        light = mix(clamp(history_at(before * vec2(size)), least, greatest), light, share);
    }
    imageStore(blended, pixel, vec4(expanded(light), 1.0));
}
