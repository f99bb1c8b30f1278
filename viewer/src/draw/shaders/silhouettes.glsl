// Smooths the steps of outlines, which it finds from depth alone. Each run of an outline along a row or a column is
// taken for a straight line that crosses half of a pixel at each end.

layout(local_size_x = BAKE_GROUP_SIZE, local_size_y = BAKE_GROUP_SIZE) in;

layout(binding = 0) uniform sampler2D radiance;
layout(binding = 1) uniform sampler2D depth;
layout(rgba16f, binding = 0) writeonly uniform image2D smoothed;
layout(location = 0) uniform bool only_copies;

const int longest_run = 16;

ivec2 inside(ivec2 pixel) { return clamp(pixel, ivec2(0), textureSize(depth, 0) - 1); }

bool is_outline(ivec2 a, ivec2 b) {
    vec2 depths = vec2(texelFetch(depth, inside(a), 0).r, texelFetch(depth, inside(b), 0).r);
    return abs(depths.x - depths.y) > 0.1 * max(depths.x, depths.y);
}

// The pixels of the run that lie `along` from this one, and whether the outline then steps to this side of it.
vec2 run_from(ivec2 pixel, ivec2 across, ivec2 along) {
    int count = 0;
    for (; count < longest_run && is_outline(pixel + along, pixel + along + across); ++count) pixel += along;
    return vec2(count, count < longest_run && is_outline(pixel, pixel + along));
}

// How much of the pixel belongs to its neighbour.
float share_of(ivec2 pixel, ivec2 across) {
    if (!is_outline(pixel, pixel + across)) return 0.0;
    vec2 one_way = run_from(pixel, across, across.yx);
    vec2 other_way = run_from(pixel, across, -across.yx);
    float run = one_way.x + other_way.x + 1.0;
    vec2 shares = run == 1.0 ? vec2(0.125) : max(0.5 - (vec2(one_way.x, other_way.x) + 0.5) / run, 0.0);
    return dot(shares, vec2(one_way.y, other_way.y));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel != inside(pixel)) return;
    vec4 own = texelFetch(radiance, pixel, 0);
    vec4 light = own;
    for (int side = 0; side < 4 && !only_copies; ++side) {
        ivec2 across = ivec2(side & 1, ~side & 1) * ((side & 2) - 1);
        float share = min(share_of(pixel, across), 0.5);
        if (share > 0.0) light = mix(light, texelFetch(radiance, inside(pixel + across), 0), share);
    }
    imageStore(smoothed, pixel, light);
}
