// A work group takes a stretch of blocks in order, one invocation a slot, and packs what grows by a prefix sum. In a thin
// tile a block is a leaf's list of candidates, so no invocation is spent on a high rank.
// With COUNT_ONLY it only finds how many that is, which the tile's later stretches need. With TALLY it counts refusals.
#include "scatter/stretch.glsl"

layout(local_size_x = 256) in;

layout(std430, SWARD_STORAGE(scatter_tiles_slot)) restrict readonly buffer Tiles { uint tiles[]; };
layout(std430, SWARD_STORAGE(scatter_stretches_slot)) restrict readonly buffer Stretches { Stretch stretches[]; };
layout(std430, SWARD_STORAGE(scatter_subtotals_slot)) restrict buffer Subtotals { uint subtotals[]; };
layout(std430, SWARD_STORAGE(scatter_storage_slot)) restrict writeonly buffer Storage { uvec4 storage[]; };
layout(std430, SWARD_STORAGE(scatter_counts_slot)) restrict writeonly buffer Counts { uint counts[]; };
#ifdef TALLY
layout(std430, SWARD_STORAGE(scatter_tally_slot)) restrict buffer Tally { uint tally[]; };
#endif

// A usual tile is read from shared memory. Choosing by the word, and not by the tile, halves the speed on NVIDIA.
const uint cached_words = 2048u;
shared uint cache[cached_words];
uint tile_start = 0u;
bool is_cached = false;

uint tile_word(uint index) {
    uint word = cache[index % cached_words];
    if (!is_cached) word = tiles[tile_start + index];
    return word;
}

#include "placement.glsl"

const uint blocks_at_once = 2u;  // they share the barriers and the reading of the header
const uint words_per_block = 8u;

// What the invocations find, and then what one of them makes of that.
shared uint grown[blocks_at_once][words_per_block];  // a bit for each slot
shared int lowest[blocks_at_once];
shared int highest[blocks_at_once];
shared uvec2 ranks[blocks_at_once][words_per_block];  // those bits, and how many are set before them
shared uvec4 summary[blocks_at_once];                 // the count, unused, the lowest height and the highest
shared uint total;

void clear(uint block) {
    for (uint word = 0u; word < words_per_block; ++word) grown[block][word] = 0u;
    lowest[block] = 0x7fffffff;
    highest[block] = -0x7fffffff;
}

// Subgroup operations are no faster than these atomics on NVIDIA, and GL doesn't promise them.
void mark(uint block, uint lane, int height) {
    atomicOr(grown[block][lane / 32u], 1u << (lane % 32u));
    atomicMin(lowest[block], height);
    atomicMax(highest[block], height);
}

void sum_up(uint block) {
    uint count = 0u;
    for (uint word = 0u; word < words_per_block; ++word) {
        ranks[block][word] = uvec2(grown[block][word], count);
        count += uint(bitCount(grown[block][word]));
    }
    summary[block] = count == 0u ? uvec4(0u) : uvec4(count, 0u, lowest[block], highest[block]);
    clear(block);
}

uint rank_of(uint block, uint lane) {
    uvec2 word = ranks[block][lane / 32u];
    return word.y + uint(bitCount(word.x & ((1u << (lane % 32u)) - 1u)));
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    Stretch stretch = stretches[gl_WorkGroupID.x];
    bool last = stretch.end_block == stretch.blocks;
    tile_start = stretch.tile;
    is_cached = stretch.words <= cached_words;
    for (uint word = lane; is_cached && word < stretch.words; word += gl_WorkGroupSize.x) {
        cache[word] = tiles[stretch.tile + word];
    }
    if (lane == 0u) total = 0u;
    if (lane < blocks_at_once) clear(lane);
    barrier();
    Tile tile = read_tile();
    Walk walk = read_walk(tile);

#ifdef COUNT_ONLY
    uint mine = 0u;
    for (uint index = stretch.first_block; index < stretch.end_block && !last; ++index) {
        uvec4 instance;
        if (consider(tile, slot_in_leaf(walk, index, lane), instance) == placed) ++mine;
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
    for (uint index = stretch.first_block; index < stretch.end_block; index += blocks_at_once) {
        uvec4 instance[blocks_at_once];
        uint grows[blocks_at_once];  // Zink 22.3 miscompiles an array of bool
        for (uint block = 0u; block < blocks_at_once; ++block) {
            uvec2 slot = index + block < stretch.end_block ? slot_in_leaf(walk, index + block, lane) : past_last_slot;
            uint verdict = consider(tile, slot, instance[block]);
#ifdef TALLY
            if (verdict != refused_no_surface && verdict != placed) atomicAdd(tally[verdict], 1u);
#endif
            grows[block] = uint(verdict == placed);
            if (grows[block] != 0u) mark(block, lane, int(instance[block].y) >> 4);
        }
        barrier();
        if (lane < blocks_at_once) sum_up(lane);
        barrier();
        for (uint block = 0u; block < blocks_at_once; ++block) {
            if (grows[block] != 0u) storage[stretch.first + stretch.blocks + written + rank_of(block, lane)] = instance[block];
            uint count = summary[block].x;
            if (lane == 0u && index + block < stretch.end_block) {
                // A ClusterRecord.
                uint square = square_of_leaf(walk, index + block);
                storage[stretch.first + index + block] = uvec4(written, count | (square << 16), summary[block].zw);
            }
            written += count;
        }
    }
    if (lane == 0u && last) counts[stretch.count_index] = written;
#endif
}
