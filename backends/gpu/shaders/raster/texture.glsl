// Trilinear filtering of the mesh pool's textures. They are in a buffer so that one dispatch can reach them all.

#include "raster/geometry.glsl"

struct SwardTexturing {
    uint texture;  // as in RasterDraw
    uint wrap;
    mat3 planes;  // at (x, y, 1), its first two columns over its third are the texture coordinates
};

// At (x, y, 1), each of `edges` is its opposite corner's weight, up to a common factor.
SwardTexturing sward_texturing(RasterDraw draw, mat3 edges, mat3x2 corner_uvs) {
    mat2x3 uv = transpose(corner_uvs);
    return SwardTexturing(draw.texture, draw.wrap, edges * mat3(uv[0], uv[1], vec3(1.0)));
}

vec4 sward_texel(uint at) {
    vec4 texel = unpackUnorm4x8(sward_pool_words[at]);
    // Within 0.002 of the sRGB curve.
    return vec4(texel.rgb * (0.0125 + texel.rgb * (0.6822 + 0.3053 * texel.rgb)), texel.a);
}

// Two levels of a texture, and the share of the second.
struct SwardLevels {
    ivec2 size;  // of the first
    uvec2 starts;
    float share;
};

vec4 sward_bilinear(SwardTexturing map, ivec2 size, uint start, vec2 uv) {
    uvec2 wrap = uvec2(map.wrap & 3u, map.wrap >> 2);
    bvec2 repeats = equal(wrap, uvec2(wrap_repeat));
    uv = mix(uv, 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0), equal(wrap, uvec2(wrap_mirror)));
    vec2 point = mix(clamp(uv, 0.0, 1.0), fract(uv), repeats) * vec2(size) - 0.5;
    ivec2 low = ivec2(floor(point));
    ivec2 high = low + 1;
    low = mix(low, mix(low, size - 1, lessThan(low, ivec2(0))), repeats);
    high = mix(high, mix(high, ivec2(0), greaterThanEqual(high, size)), repeats);
    uvec4 at = uvec4(clamp(ivec4(low, high), ivec4(0), size.xyxy - 1));
    uvec2 rows = start + at.yw * uint(size.x);
    vec2 share = fract(point);
    return mix(mix(sward_texel(rows.x + at.x), sward_texel(rows.x + at.z), share.x),
               mix(sward_texel(rows.y + at.x), sward_texel(rows.y + at.z), share.x), share.y);
}

// Those that suit `point`, in pixels. There must be a texture.
SwardLevels sward_levels_at(SwardTexturing map, vec2 point) {
    vec3 value = vec3(point, 1.0) * map.planes;
    vec2 uv = value.xy / value.z;
    ivec2 size = ivec2(sward_pool_words[map.texture + texture_width], sward_pool_words[map.texture + texture_height]);
    vec2 du = (map.planes[0].xy - uv.x * map.planes[2].xy) * (float(size.x) / value.z);
    vec2 dv = (map.planes[1].xy - uv.y * map.planes[2].xy) * (float(size.y) / value.z);
    vec2 steps = du * du + dv * dv;
    int last = int(sward_pool_words[map.texture + texture_levels]) - 1;
    float level = 0.5 * log2(max(max(steps.x, steps.y), 1.0));
    int finer = clamp(int(level), 0, last);
    uint at = map.texture + texture_level_starts;
    uvec2 starts = map.texture + uvec2(sward_pool_words[at + uint(finer)], sward_pool_words[at + uint(min(finer + 1, last))]);
    return SwardLevels(max(size >> finer, 1), starts, finer < last ? fract(level) : 0.0);
}

// Linear colour and alpha.
vec4 sward_texture_at(SwardTexturing map, SwardLevels levels, vec2 point) {
    vec3 value = vec3(point, 1.0) * map.planes;
    vec2 uv = value.xy / value.z;
    vec4 texel = sward_bilinear(map, levels.size, levels.starts.x, uv);
    if (levels.share > 0.0) texel = mix(texel, sward_bilinear(map, max(levels.size >> 1, 1), levels.starts.y, uv), levels.share);
    return texel;
}
