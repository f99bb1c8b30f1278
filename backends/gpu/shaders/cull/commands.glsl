// One work group lays the bins end to end, and writes the commands that draw them: first two for each level of
// blades, then the meshes' own.

#include "cull/common.glsl"

layout(local_size_x = cull_group_size) in;

layout(std430, binding = SWARD_STORAGE + 4) buffer SwardCommands { DrawCommand commands[]; };

// Nearest level first. Whole batches are instances of one command, and the rest are a command of their own.
void write_blade_commands() {
    uint written = 0u;
    uint first_index = 0u;
    for (uint level = 0u; level < detail_levels; ++level) {
        uvec2 bin = bins[level];
        uint indices = blade_indices(level);
        uint batches = bin.x / blades_per_batch;
        uint rest = bin.x % blades_per_batch;
        if (batches != 0u) commands[written++] = DrawCommand(indices * blades_per_batch, batches, first_index, 0, bin.y);
        if (rest != 0u) commands[written++] = DrawCommand(indices * rest, 1u, first_index, 0, bin.y + bin.x - rest);
        first_index += indices * blades_per_batch;
        counters.triangles += bin.x * (indices / 3u);
    }
    counters.blade_commands = written;
}

void main() {
    if (gl_LocalInvocationIndex == 0u) {
        uint first = 0u;
        for (uint bin = 0u; bin < cull.bin_count; ++bin) {
            bins[bin].y = first;
            first += bins[bin].x;
        }
        write_blade_commands();
        uint groups = (first + cull_group_size - 1u) / cull_group_size;
        counters.shape_groups = uvec3(min(groups, max_groups), groups / max_groups + 1u, 1u);
    }
    memoryBarrierBuffer();
    barrier();
    for (uint i = 2u * detail_levels + gl_LocalInvocationIndex; i < cull.command_count; i += cull_group_size) {
        uvec2 bin = bins[commands[i].first_plant];
        commands[i].instances = bin.x;
        commands[i].first_plant = bin.y;
        atomicAdd(counters.triangles, bin.x * (commands[i].indices / 3u));
    }
}
