// Gives every listed plant its place: bin after bin, and within a bin in the order of the slots and their instances. So
// plants are drawn near to far, and in the same order whenever the same ones are visible.
//
// A work group turns the counts of some slots into how many plants of each level come before them. The first group also
// lays the bins end to end, and writes the commands that draw them: two for each level of blades, then the meshes' own.

#define SWARD_BINS_ACCESS coherent
#include "cull/common.glsl"

layout(local_size_x = order_group_size) in;

layout(std430, SWARD_STORAGE(4)) buffer SwardCommands { DrawCommand commands[]; };

shared uvec4 sums[order_group_size];
shared uint before_group[detail_levels];
shared uint bin_counts[order_group_size];

// Nearest level first. Whole batches are instances of one command, and the rest are a command of their own.
void write_blade_commands() {
    uint first_index = 0u;
    uint first = 0u;
    uint triangles = 0u;
    for (uint level = first_close_level; level < blade_levels; ++level) {
        uint count = bin_counts[level];
        uint indices = blade_indices(level);
        int base_vertex = int(level << 16);
        uint batches = count / blades_per_batch;
        uint rest = count % blades_per_batch;
        if (batches != 0u) commands[2u * level] = DrawCommand(indices * blades_per_batch, batches, first_index, base_vertex, first);
        if (rest != 0u) commands[2u * level + 1u] = DrawCommand(indices * rest, 1u, first_index, base_vertex, first + count - rest);
        first += count;
        first_index += indices * blades_per_batch;
        triangles += count * (indices / 3u);
    }
    atomicAdd(counters.triangles, triangles);
}

uint sum_of(uvec4 levels) { return levels.x + levels.y + levels.z + levels.w; }

// An invocation has a bin. One that went through them all would wait for memory at each, and hold up the whole cull.
void lay_out_bins(uint thread) {
    uvec4 total = uvec4(0u);  // by level
    for (uint start = 0u; start < cull.bin_count; start += order_group_size) {
        uint bin = start + thread;
        bin_counts[thread] = bin < cull.bin_count ? bins[bin].x : 0u;
        barrier();
        uvec4 earlier = total;
        for (uint i = 0u; i < min(cull.bin_count - start, order_group_size); i += detail_levels) {
            uvec4 counts = uvec4(bin_counts[i], bin_counts[i + 1u], bin_counts[i + 2u], bin_counts[i + 3u]);
            earlier += counts * uvec4(lessThan(i + uvec4(0u, 1u, 2u, 3u), uvec4(thread)));
            total += counts;
        }
        if (bin < cull.bin_count) {
            bins[bin].y = sum_of(earlier);
            work[cull.bin_bases_at + bin] = sum_of(earlier) - earlier[bin % detail_levels];
        }
        if (bin == 0u) write_blade_commands();
        barrier();
    }
    uint groups = (sum_of(total) + cull_group_size - 1u) / cull_group_size;
    if (thread == 0u) counters.shape_groups = uvec3(min(groups, max_groups), groups / max_groups + 1u, 1u);
}

void write_mesh_commands(uint thread) {
    for (uint i = 2u * blade_levels + thread; i < cull.command_count; i += order_group_size) {
        uvec2 bin = bins[commands[i].first_plant];
        commands[i].instances = bin.x;
        commands[i].first_plant = bin.y;
        atomicAdd(counters.triangles, bin.x * (commands[i].indices / 3u));
    }
}

uvec4 levels_at(uint at) { return uvec4(work[at], work[at + 1u], work[at + 2u], work[at + 3u]); }

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint slot = gl_GlobalInvocationID.x;
    uint slot_at = cull.slots_at + slot * slot_words;
    if (gl_WorkGroupID.x == 0u) lay_out_bins(thread);
    if (thread < detail_levels) before_group[thread] = 0u;
    uvec4 own = slot < cull.slot_count ? levels_at(slot_at) : uvec4(0u);
    sums[thread] = own;
    memoryBarrierBuffer();
    barrier();
    if (gl_WorkGroupID.x == 0u) write_mesh_commands(thread);

    uint before = 0u;
    for (uint i = thread; i < gl_WorkGroupID.x * detail_levels; i += order_group_size) before += work[cull.subtotals_at + i];
    if (before != 0u) atomicAdd(before_group[thread % detail_levels], before);
    for (uint step = 1u; step < order_group_size; step *= 2u) {
        uvec4 sum = sums[thread] + (thread >= step ? sums[thread - step] : uvec4(0u));
        barrier();
        sums[thread] = sum;
        barrier();
    }
    if (slot >= cull.slot_count) return;
    uvec4 within = sums[thread] - own;
    for (uint level = 0u; level < detail_levels; ++level) work[slot_at + level] = before_group[level] + within[level];
}
