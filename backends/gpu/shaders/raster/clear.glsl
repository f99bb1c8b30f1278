// Empties a band's samples, or starts them at the host's depth. The first work group also numbers the triangles.

#include "raster/common.glsl"

layout(local_size_x = tile_width, local_size_y = tile_height) in;

layout(std430, SWARD_STORAGE(1)) buffer SwardDraws {
    RasterTotals totals;
    RasterDraw draws[];
};
layout(std430, SWARD_STORAGE(2)) writeonly buffer SwardSamples { uvec4 sample_fours[]; };
layout(std430, SWARD_STORAGE(3)) readonly buffer SwardCounters {
    CullCounters counters;
    uvec2 bins[];  // count, first
};
layout(std430, SWARD_STORAGE(5)) writeonly buffer SwardQueue { RasterQueue queue; };
layout(SWARD_TEXTURE(0)) uniform sampler2DArray host_layers;
layout(SWARD_TEXTURE(2)) uniform sampler2D host_depth;

const uint threads = tile_width * tile_height;
shared uint triangle_counts[threads];

void number_triangles() {
    uint thread = gl_LocalInvocationIndex;
    uint total = 0u;
    uint blades = 0u;
    for (uint start = 0u; start < sward_raster.draw_count; start += threads) {
        uint count = min(sward_raster.draw_count - start, threads);
        uvec2 bin = thread < count ? bins[draws[start + thread].bin] : uvec2(0u);
        if (thread < count) triangle_counts[thread] = bin.x * draws[start + thread].triangles;
        barrier();
        uint first = 0u;
        for (uint i = 0u; i < count; ++i) {
            if (i == thread) first = total;
            total += triangle_counts[i];
            if (start + i < blade_levels) blades = total;
        }
        if (thread < count) {
            draws[start + thread].first_triangle = first;
            draws[start + thread].first_plant = bin.y;
        }
        barrier();
    }
    for (uint strip = thread; strip < max_strips; strip += threads) queue.strips[strip] = uvec2(no_plant, 0u);
    if (thread != 0u) return;
    uvec2 groups = (uvec2(blades, total - blades) + raster_group_size - 1u) / raster_group_size;
    for (uint kind = 0u; kind < 2u; ++kind) {
        totals.triangles[kind] = uvec4(min(groups[kind], max_groups), groups[kind] / max_groups + 1u, 1u, kind == of_blades ? blades : total);
        queue.slices[kind] = uvec4(0u, 1u, 1u, 0u);
    }
}

uint first_key(uint x, uint line) {
    if (sward_raster.start == start_empty) return no_plant;
    ivec2 pixel = sward_raster.band_start + ivec2(x, min(int(line >> sward_raster.sample_shift), sward_raster.band_size.y - 1));
    return sward_key_of(sward_raster.start == start_from_layer ? texelFetch(host_layers, ivec3(pixel, sward_raster.start_layer), 0).x
                                                               : texelFetch(host_depth, pixel, 0).x);
}

// An invocation has four lines of one column.
void main() {
    if (gl_WorkGroupID.xy == uvec2(0u)) number_triangles();
    uvec2 at = gl_GlobalInvocationID.xy;
    uvec2 size = uvec2(sward_raster.band_size);
    uint line = at.y * 4u;
    if (at.x >= size.x || line >= size.y << sward_raster.sample_shift) return;
    uvec4 keys = uvec4(first_key(at.x, line));
    if (sward_raster.sample_shift < 2u) {
        keys.yzw = uvec3(first_key(at.x, line + 1u), first_key(at.x, line + 2u), first_key(at.x, line + 3u));
    }
    uint four = at.y * size.x + at.x;
    if (sward_raster.sample_words == 1u) {
        sample_fours[four] = keys;
    } else {
        sample_fours[2u * four] = uvec4(no_plant, keys.x, no_plant, keys.y);
        sample_fours[2u * four + 1u] = uvec4(no_plant, keys.z, no_plant, keys.w);
    }
}
