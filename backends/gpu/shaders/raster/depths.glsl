// A depth pass needs no records, since the composite reads its samples. This only finds the tiles that hold any.

#include "raster/strips.glsl"

layout(std430, SWARD_STORAGE(2)) readonly buffer SwardSamples { uvec4 key_fours[]; };

// An invocation has one column of a row of tiles.
void main() {
    uint width = uint(sward_raster.band_size.x);
    uint fours_per_row = tile_height << sward_raster.sample_shift >> 2;
    uint end = min((gl_WorkGroupID.y + 1u) * fours_per_row, ((uint(sward_raster.band_size.y) << sward_raster.sample_shift) + 3u) >> 2);
    uint column = gl_WorkGroupID.x * tile_width * tile_height + gl_LocalInvocationIndex;
    bool used = false;
    for (uint four = gl_WorkGroupID.y * fours_per_row; column < width && four < end; ++four) {
        used = used || key_fours[four * width + column] != uvec4(no_plant);
    }
    sward_widen_strip(used, column);
}
