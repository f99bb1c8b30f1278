// Tests boxes against the depth pyramid that pyramid.glsl has made of this frame's depth.

#include "cull/common.glsl"

layout(SWARD_TEXTURE(0)) uniform sampler2D pyramid;

// True only if the host has drawn something nearer in every sample that the box could touch.
bool is_hidden(vec3 centre, vec3 half_size) {
    if (cull.occlusion.samples == 0u) return false;
    mat4 to_pixels = cull.occlusion.to_pixels;
    vec4 middle = to_pixels * vec4(centre, 1.0);
    vec3 least = vec3(1e9);
    vec3 greatest = vec3(-1e9);
    float least_w = 1.0;
    for (int corner = 0; corner < 8; ++corner) {
        vec4 point = middle + to_pixels * vec4(half_size * (vec3(ivec3(corner) >> ivec3(0, 1, 2) & 1) * 2.0 - 1.0), 0.0);
        least = min(least, point.xyz / point.w);
        greatest = max(greatest, point.xyz / point.w);
        least_w = min(least_w, point.w);
    }
    if (least_w <= 0.0) return false;

    vec2 last = vec2(cull.occlusion.size - 1);
    ivec2 low = ivec2(clamp(least.xy - cull.occlusion.margin, vec2(0.0), last));
    ivec2 high = ivec2(clamp(greatest.xy + cull.occlusion.margin, vec2(0.0), last));
    // The finest level at which it spans no more than five texels.
    int shift = max(findMSB(max(high.x - low.x, high.y - low.y)) - 1, int(pyramid_finest));
    if (shift > int(pyramid_coarsest)) return false;
    int width = textureSize(pyramid, 0).x;
    int level_start = width - (width >> (shift - int(pyramid_finest)));
    float nearest = least.z - cull.occlusion.slack - abs(least.z) * 1e-6;
    for (int y = low.y >> shift; y <= high.y >> shift; ++y) {
        for (int x = low.x >> shift; x <= high.x >> shift; ++x) {
            if (texelFetch(pyramid, ivec2(level_start + x, y), 0).x >= nearest) return false;
        }
    }
    return true;
}
