// A work group tests the instances of one visible cluster, and gives each survivor a place in its bin. It counts in
// shared memory first, so that a cluster costs a handful of global atomics rather than two for each instance.

#include "cull/arena.glsl"

layout(local_size_x = cull_group_size) in;

const uint per_thread = 256u / cull_group_size;

shared uint level_count[detail_levels];
shared uint level_bin_first[detail_levels];
shared uint level_list_first[detail_levels];
shared bool fits;

// The level of detail and how many levels draw the instance: none, that one, or that one and the next.
uvec2 levels_of(uvec4 instance, PatchRecord record, LookRecord look) {
    vec3 root = record.offset + sward_root(instance, record.cell_size);
    float range = length(root);
    if (range >= record.range || sward_draw(instance, sward_stream_rank) >= kept_rank(look, range) * thinning_band) {
        return uvec2(0u);
    }
    if (!in_frustum(root, vec3(0.0), reach_of(look, record.scale.y, range))) return uvec2(0u);
    float detail = detail_at(look, range);
    return uvec2(uint(detail), look.mesh_levels != 0u && morph_of(look, detail) > 0.0 ? 2u : 1u);
}

void reserve(uint first_bin) {
    uint total = level_count[0] + level_count[1] + level_count[2] + level_count[3];
    fits = false;
    if (total == 0u) return;
    uint first = atomicAdd(counters.requested, total);
    // Those that fit are a prefix of the requests, so the list has no holes.
    if (first + total > cull.capacity) return;
    fits = true;
    atomicMax(counters.selected, first + total);
    for (uint level = 0u; level < detail_levels; ++level) {
        if (level_count[level] != 0u) level_bin_first[level] = atomicAdd(bins[first_bin + level].x, level_count[level]);
        level_list_first[level] = first;
        first += level_count[level];
    }
}

void append(uvec4 instance, uint patch_index, uint level, uint place) {
    uint entry = 3u * (level_list_first[level] + place);
    selected[entry] = instance.xy;
    selected[entry + 1u] = instance.zw;
    selected[entry + 2u] = uvec2(patch_index << 2 | level, level_bin_first[level] + place);
}

void main() {
    uint nth = gl_WorkGroupID.y * max_groups + gl_WorkGroupID.x;
    if (nth >= counters.clusters[cull.arena].w) return;
    uvec2 visible = visible_clusters[nth];
    PatchRecord record = patches[visible.x];
    LookRecord look = looks[record.look];
    ClusterRecord cluster = cluster_at(record.first + visible.y);
    uint first = record.first + record.clusters + cluster.first;
    uint thread = gl_LocalInvocationIndex;

    if (thread < detail_levels) level_count[thread] = 0u;
    barrier();
    uvec4 claims[per_thread];  // level, levels, and a place in each
    for (uint i = 0u; i < per_thread; ++i) {
        uint index = i * cull_group_size + thread;
        uvec4 claim = uvec4(0u);
        if (index < count_of(cluster)) claim.xy = levels_of(arena[first + index], record, look);
        if (claim.y > 0u) claim.z = atomicAdd(level_count[claim.x], 1u);
        if (claim.y > 1u) claim.w = atomicAdd(level_count[claim.x + 1u], 1u);
        claims[i] = claim;
    }
    barrier();
    if (thread == 0u) reserve(look.first_bin);
    barrier();
    if (!fits) return;
    for (uint i = 0u; i < per_thread; ++i) {
        uvec4 claim = claims[i];
        if (claim.y == 0u) continue;
        uvec4 instance = arena[first + i * cull_group_size + thread];
        append(instance, visible.x, claim.x, claim.z);
        if (claim.y > 1u) append(instance, visible.x, claim.x + 1u, claim.w);
    }
}
