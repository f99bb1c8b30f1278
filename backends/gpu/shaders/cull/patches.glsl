// A work group tests a patch, and then its clusters.

#include "cull/arena.glsl"

layout(local_size_x = cull_group_size) in;

shared uint group_count;
shared uint group_first;

bool box_is_visible(PatchRecord record, LookRecord look, vec3 least, vec3 greatest) {
    vec3 centre = record.offset + 0.5 * (least + greatest);
    vec3 half_size = 0.5 * (greatest - least) + 0.01;
    if (length(max(abs(centre) - half_size, 0.0)) > record.range) return false;
    return in_frustum(centre, half_size, reach_of(look, record.scale.y, length(abs(centre) + half_size)));
}

bool cluster_is_visible(PatchRecord record, LookRecord look, uint index) {
    ClusterRecord cluster = cluster_at(record.first + index);
    vec2 corner = vec2((cluster.count_block >> 16) & 0xffu, cluster.count_block >> 24) * record.block_size;
    vec2 heights = vec2(cluster.min_height, cluster.max_height) * (1.0 / 4096.0);
    vec3 least = vec3(corner.x, heights.x, corner.y);
    vec3 greatest = vec3(corner.x + record.block_size, heights.y, corner.y + record.block_size);
    return count_of(cluster) != 0u && box_is_visible(record, look, least, min(greatest, record.box_max));
}

void main() {
    uint nth = gl_WorkGroupID.y * max_groups + gl_WorkGroupID.x;
    if (nth >= cull.patch_run.y) return;
    uint index = cull.patch_run.x + nth;
    PatchRecord record = patches[index];
    LookRecord look = looks[record.look];
    if (!box_is_visible(record, look, record.box_min, record.box_max)) return;

    bool leader = gl_LocalInvocationIndex == 0u;
    if (leader) atomicAdd(counters.visible_patches, 1u);
    for (uint start = 0u; start < record.clusters; start += cull_group_size) {
        if (leader) group_count = 0u;
        barrier();
        uint cluster = start + gl_LocalInvocationIndex;
        bool visible = cluster < record.clusters && cluster_is_visible(record, look, cluster);
        uint place = visible ? atomicAdd(group_count, 1u) : 0u;
        barrier();
        if (leader && group_count != 0u) {
            group_first = atomicAdd(counters.clusters[cull.arena].w, group_count);
            atomicMax(counters.clusters[cull.arena].x, min(group_first + group_count, max_groups));
            if (group_first + group_count > max_groups) {
                atomicMax(counters.clusters[cull.arena].y, (group_first + group_count - 1u) / max_groups + 1u);
            }
        }
        barrier();
        if (visible) visible_clusters[group_first + place] = uvec2(index, cluster);
    }
}
