// An invocation sets up one slice of a big triangle.

#include "raster/lines.glsl"

void main() {
    uint end = min(queue.slices[SWARD_KIND].w, max_slices);
    uvec2 slice = slices[SWARD_KIND * max_slices + min(gl_GlobalInvocationID.x, end - 1u)];
    Setup setup;
    Cuts cuts;
    set_up(slice.x, setup, cuts);
    setup.first_row = int(slice.y & 0xffffu);
    draw_rows(setup, cuts, gl_GlobalInvocationID.x < end ? int(slice.y >> 16) : 0);
}
