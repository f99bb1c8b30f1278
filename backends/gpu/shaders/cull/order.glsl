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

// Nearest level first. Whole batches are instances of one command, and the rest are a command of their own.
void write_blade_commands() {
    uint written = 0u;
    uint first_index = 0u;
    for (uint level = first_close_level; level < blade_levels; ++level) {
        uvec2 bin = bins[level];
        uint indices = blade_indices(level);
        int base_vertex = int(level << 16);
        uint batches = bin.x / blades_per_batch;
        uint rest = bin.x % blades_per_batch;
        if (batches != 0u) commands[written++] = DrawCommand(indices * blades_per_batch, batches, first_index, base_vertex, bin.y);
        if (rest != 0u) commands[written++] = DrawCommand(indices * rest, 1u, first_index, base_vertex, bin.y + bin.x - rest);
        first_index += indices * blades_per_batch;
        counters.triangles += bin.x * (indices / 3u);
    }
    counters.blade_commands = written;
}

void lay_out_bins() {
    uint first = 0u;
    uvec4 earlier = uvec4(0u);  // in the bins of other looks, by level
    for (uint bin = 0u; bin < cull.bin_count; ++bin) {
        bins[bin].y = first;
        work[cull.bin_bases_at + bin] = first - earlier[bin % detail_levels];
        first += bins[bin].x;
        earlier[bin % detail_levels] += bins[bin].x;
    }
    write_blade_commands();
    uint groups = (first + cull_group_size - 1u) / cull_group_size;
    counters.shape_groups = uvec3(min(groups, max_groups), groups / max_groups + 1u, 1u);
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
    if (slot == 0u) lay_out_bins();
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
