// One instance is a block of quads of one level. Towards its outer edge a level sinks onto the next, and on the edge
// its odd posts collapse onto the even ones, so both levels have the very same vertices there.

layout(location = 0) in ivec3 block;  // Its first post, in its level's posts, and the level.
layout(location = 0) uniform int block_posts;
layout(location = 1) uniform ivec2 eye_post;
layout(location = 2) uniform vec2 eye_beyond_post;  // Metres.
layout(location = 3) uniform vec2 eye_height;       // The nearest float, and the rest.
layout(location = 4) uniform vec2 spacing;
layout(location = 5) uniform ivec4 extent;     // The first and the last post.
layout(location = 6) uniform ivec4 diagonals;  // Whether each of 2 x 2 quads splits along the main diagonal.

out vec3 position;
flat out float level;

float height_of(ivec2 post) {
    return texelFetch(ground_heights, ivec3(post & (textureSize(ground_heights, 0).x - 1), block.z), 0).r;
}

vec2 offset_of(ivec2 finest_post) { return vec2(finest_post - eye_post) * spacing - eye_beyond_post; }

float coarser_height(ivec2 post, float otherwise) {
    ivec2 along = post & 1;
    if (along.x + along.y == 2 && diagonals[((post.x >> 1) & 1) + (post.y & 2)] == 0) along.y = -1;
    vec2 ends = vec2(height_of(post - along), height_of(post + along));
    return min(ends.x, ends.y) > NO_HEIGHT ? 0.5 * (ends.x + ends.y) : otherwise;
}

void main() {
    int step_size = 1 << block.z;
    ivec2 post = block.xy + ivec2(gl_VertexID % block_posts, gl_VertexID / block_posts);
    // Blocks overhang the terrain's edge, where the maps hold only a narrow border.
    post = min(post, (((extent.zw - 1) >> block.z) + 2) & ~1);
    float reach = ground_reach(offset_of(post * step_size)) / float(step_size);
    if (reach > 0.99) post &= ~1;

    float height = height_of(post);
    if (height <= NO_HEIGHT) {
        // All its quads are holes: keep them small on screen.
        height = eye_height.x;
    } else if (level_blend(reach) > 0.0 && any(notEqual(post & 1, ivec2(0)))) {
        height = mix(height, coarser_height(post, height), level_blend(reach));
    }
    position.xz = offset_of(clamp(post * step_size, extent.xy, extent.zw));
    position.y = (height - eye_height.x) - eye_height.y;
    level = float(block.z);
    gl_Position = scene.view_projection * vec4(position, 1.0);
}
