// Both GLSL and C++.

// What one work group scatters: some of a tile's blocks, one after another.
struct Stretch {
    uint tile;  // in words of the uploaded tiles
    uint first_block;
    uint end_block;
    uint blocks;       // in the whole tile
    uint before;       // the tile's stretches that come before this one
    uint first;        // the patch, in uvec4s of the storage
    uint count_index;  // where the patch's count goes
    uint words;        // in the tile
};

const uint scatter_tiles_slot = 0u;
const uint scatter_stretches_slot = 1u;
const uint scatter_subtotals_slot = 2u;
const uint scatter_storage_slot = 3u;
const uint scatter_counts_slot = 4u;
const uint scatter_tally_slot = 5u;
