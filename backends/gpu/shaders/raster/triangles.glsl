// An invocation sets up one triangle. A small one is rasterised here, and a big one is queued for slices.glsl.

#include "raster/lines.glsl"

// What one invocation should have to do, in samples. A dispatch waits for its slowest work group, but each slice is set
// up anew. With several samples to a pixel there is more work to hide that wait, and twice this is better.
// A few meshes are cut finer, to fill the GPU. A field of them fills it anyway, and would overflow the queue.
float most_work() {
    float mesh_triangles = float(sward_totals.triangles[of_meshes].w - sward_totals.triangles[of_blades].w);
    return is_mesh ? clamp(mesh_triangles / 3000.0, 32.0, 192.0) : 192.0;
}
const float work_of_a_line = is_mesh ? 1.0 : 4.0;

shared uint group_slices;
shared uint group_first;

void main() {
    bool leader = gl_LocalInvocationIndex == 0u;
    if (leader) group_slices = 0u;
    barrier();
    uint id = (gl_WorkGroupID.y * max_groups + gl_WorkGroupID.x) * raster_group_size + gl_LocalInvocationIndex;
    if (is_mesh) id += sward_totals.triangles[of_blades].w;
    uint end = sward_totals.triangles[SWARD_KIND].w;
    Setup setup;
    Cuts cuts;
    Extent extent = set_up(min(id, end - 1u), setup, cuts);
    int rows = id < end ? extent.rows : 0;

    int slice_rows = max(int(most_work() / (max(0.5 * float(sward_samples()), 1.0) * (work_of_a_line + extent.mean_width))), 1);
    uint count = rows > slice_rows ? uint((rows + slice_rows - 1) / slice_rows) : 0u;
    uint first = count != 0u ? atomicAdd(group_slices, count) : 0u;
    barrier();
    if (leader && group_slices != 0u) {
        group_first = atomicAdd(queue.slices[SWARD_KIND].w, group_slices);
        uint queued = min(group_first + group_slices, max_slices);
        atomicMax(queue.slices[SWARD_KIND].x, (queued + raster_group_size - 1u) / raster_group_size);
    }
    barrier();

    // What the queue has no room for is drawn here.
    for (uint i = 0u; i < count && group_first + first + i < max_slices; ++i) {
        int taken = min(rows, slice_rows);
        slices[SWARD_KIND * max_slices + group_first + first + i] = uvec2(id, setup.first_row | taken << 16);
        setup.first_row += taken;
        rows -= taken;
    }
    draw_rows(setup, cuts, rows);
}
