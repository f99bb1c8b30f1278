// A work group takes a stretch of blocks in order, one invocation a slot, and packs what grows by a prefix sum.
// With COUNT_ONLY it only finds how many that is, which the tile's later stretches need. With TALLY it counts refusals.
#ifdef GL_KHR_shader_subgroup_arithmetic
#extension GL_KHR_shader_subgroup_basic : enable
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
#endif
#include "scatter/stretch.glsl"

layout(local_size_x = 256) in;

layout(std430, binding = SWARD_STORAGE + scatter_tiles_slot) restrict readonly buffer Tiles { uint tiles[]; };
layout(std430, binding = SWARD_STORAGE + scatter_stretches_slot) restrict readonly buffer Stretches { Stretch stretches[]; };
layout(std430, binding = SWARD_STORAGE + scatter_subtotals_slot) restrict buffer Subtotals { uint subtotals[]; };
layout(std430, binding = SWARD_STORAGE + scatter_storage_slot) restrict writeonly buffer Storage { uvec4 storage[]; };
layout(std430, binding = SWARD_STORAGE + scatter_counts_slot) restrict writeonly buffer Counts { uint counts[]; };
#ifdef TALLY
layout(std430, binding = SWARD_STORAGE + scatter_tally_slot) restrict buffer Tally { uint tally[]; };
#endif

Stretch stretch = Stretch(0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u);  // Mesa warns of a global with no value
uint tile_word(uint index) { return tiles[stretch.tile + index]; }

#include "placement.glsl"

const int no_lowest = 0x7fffffff;
const int no_highest = -0x7fffffff;

// Three blocks are under way at once: one being marked, one being read and one being cleared. So a block needs only
// one barrier.
shared uint grown[3][8];  // a bit for each slot
shared int lowest[3];
shared int highest[3];
shared uint total;

void clear(uint turn, uint lane) {
    if (lane < 8u) grown[turn][lane] = 0u;
    if (lane == 0u) {
        lowest[turn] = no_lowest;
        highest[turn] = no_highest;
    }
}

void mark(uint turn, uint lane, bool grows, int height) {
    uint bits = grows ? 1u << (lane % 32u) : 0u;
    int low = grows ? height : no_lowest;
    int high = grows ? height : no_highest;
#ifdef GL_KHR_shader_subgroup_arithmetic
    // Atomics on one address take turns, so a subgroup that shares a word sends one invocation for all.
    if (subgroupAllEqual(lane / 32u)) {
        bits = subgroupOr(bits);
        low = subgroupMin(low);
        high = subgroupMax(high);
        if (!subgroupElect()) return;
    }
#endif
    if (bits == 0u) return;
    atomicOr(grown[turn][lane / 32u], bits);
    atomicMin(lowest[turn], low);
    atomicMax(highest[turn], high);
}

uvec2 block_at(uint index) {
    uint word = tile_word(tile_word(tile_blocks) + index);
    return uvec2(word & 0xffu, word >> 8);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uvec2 in_block = uvec2(lane % block_side, lane / block_side);
    stretch = stretches[gl_WorkGroupID.x];
    bool last = stretch.end_block == stretch.blocks;
    Tile tile = read_tile();
    uvec4 instance;
    if (lane == 0u) total = 0u;
    clear(0u, lane);
    barrier();

#ifdef COUNT_ONLY
    uint mine = 0u;
    for (uint index = stretch.first_block; index < stretch.end_block && !last; ++index) {
        if (consider(tile, block_at(index) * block_side + in_block, instance) == placed) ++mine;
    }
    if (mine != 0u) atomicAdd(total, mine);
    barrier();
    if (lane == 0u) subtotals[gl_WorkGroupID.x] = total;
#else
    for (uint back = lane; back < stretch.before; back += gl_WorkGroupSize.x) {
        atomicAdd(total, subtotals[gl_WorkGroupID.x - 1u - back]);
    }
    barrier();
    uint written = total;
    uint turn = 0u;
    for (uint index = stretch.first_block; index < stretch.end_block; ++index) {
        uvec2 block = block_at(index);
        uint verdict = consider(tile, block * block_side + in_block, instance);
#ifdef TALLY
        if (verdict != refused_no_surface && verdict != placed) atomicAdd(tally[verdict], 1u);
#endif
        uint next_turn = turn == 2u ? 0u : turn + 1u;
        mark(turn, lane, verdict == placed, int(instance.y) >> 4);
        clear(next_turn, lane);
        barrier();

        uint count = 0u;
        uint rank = uint(bitCount(grown[turn][lane / 32u] & ((1u << (lane % 32u)) - 1u)));
        for (uint word = 0u; word < 8u; ++word) {
            if (word == lane / 32u) rank += count;
            count += uint(bitCount(grown[turn][word]));
        }
        if (verdict == placed) storage[stretch.first + stretch.blocks + written + rank] = instance;
        if (lane == 0u) {
            // A ClusterRecord.
            ivec2 heights = count == 0u ? ivec2(0) : ivec2(lowest[turn], highest[turn]);
            storage[stretch.first + index] = uvec4(written, count | (block.x << 16) | (block.y << 24), uvec2(heights));
        }
        written += count;
        turn = next_turn;
    }
    if (lane == 0u && last) counts[stretch.count_index] = written;
#endif
}
