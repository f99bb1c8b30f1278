// Notes which part of each strip holds plants, so that the composite can pass over the sky.

#include "raster/common.glsl"

layout(local_size_x = tile_width, local_size_y = tile_height) in;

layout(std430, SWARD_STORAGE(5)) buffer SwardQueue { RasterQueue sward_queue; };

shared uint sward_first_column;
shared uint sward_end_column;

// Every invocation of a work group calls it.
void sward_widen_strip(bool used, uint column) {
    bool leader = gl_LocalInvocationIndex == 0u;
    if (leader) {
        sward_first_column = no_plant;
        sward_end_column = 0u;
    }
    barrier();
    if (used) {
        atomicMin(sward_first_column, column);
        atomicMax(sward_end_column, column + 1u);
    }
    barrier();
    if (!leader || sward_end_column == 0u) return;
    uint strip = gl_WorkGroupID.y * tile_height / strip_height;
    atomicMin(sward_queue.strips[strip].x, sward_first_column);
    atomicMax(sward_queue.strips[strip].y, sward_end_column);
}
