// The composite's vertices: two triangles over the part of each strip that holds plants.

#include "raster/common.glsl"

layout(std430, SWARD_STORAGE(5)) readonly buffer SwardQueue { RasterQueue queue; };

void main() {
    uint strip = uint(SWARD_VERTEX) / 6u;
    uint corner = uint(SWARD_VERTEX) % 6u;
    corner = (0x312210u >> 4u * corner) & 3u;  // both wind the same way
    uvec2 span = queue.strips[strip];
    uint x = (corner & 1u) == 0u ? min(span.x, span.y) : span.y;
    uint y = min((strip + (corner >> 1)) * strip_height, uint(sward_raster.band_size.y));
    vec2 window = vec2(sward_raster.band_start) + vec2(x, y);
    gl_Position = vec4((window - sward_raster.to_window.zw) / sward_raster.to_window.xy, 0.5, 1.0);
}
