// Placement from a ground tile, one candidate at a time: the same integer operations as the CPU's, so the same bytes.
// The including shader first defines `uint tile_word(uint index)`.
#include "instance.glsl"
#include "tile_layout.glsl"

// What `consider` returns. The refusals are sward::Refusal's.
const uint refused_no_surface = 0u;
const uint refused_excluded = 1u;
const uint refused_altitude = 2u;
const uint refused_slope = 3u;
const uint refused_density = 4u;
const uint placed = 5u;

const uint block_side = 16u;
const int full_weight = 255 * 256;

int tile_int(uint index) { return int(tile_word(index)); }
ivec2 tile_pair(uint first, uint second) { return ivec2(tile_int(first), tile_int(second)); }
uvec3 tile_triple(uint at) { return uvec3(tile_word(at), tile_word(at + 1u), tile_word(at + 2u)); }

// A plane's two axes side by side: x, z.
struct Plane {
    ivec2 base, slope, trim, bias, shift;
    uint start, columns;
    int sign;
};

Plane read_plane(uint index) {
    uint at = tile_planes + index * plane_words;
    uint x = at + plane_x;
    uint z = at + plane_z;
    return Plane(tile_pair(x, z), tile_pair(x + 1u, z + 1u), tile_pair(x + 2u, z + 2u), tile_pair(x + 3u, z + 3u),
                 tile_pair(x + 4u, z + 4u), tile_word(at + plane_start), tile_word(at + plane_columns),
                 tile_int(at + plane_sign));
}

// What every candidate needs. Read it once, outside the loop over blocks.
struct Tile {
    uvec3 key;    // start, stride, salt
    uvec3 slots;  // side, margin, span
    ivec2 steps_begin, steps_end;
    uint triangulation;
    ivec2 altitudes;
    uvec3 max_slope_x, max_slope_z;
    uint least_slope;
    ivec3 window;  // low, width, gain
    uvec2 keep;    // keep, shift
    int base_weight;
    uint mask, plane_count;
    Plane posts, first_layer;
};

Tile read_tile() {
    uint planes = tile_word(tile_plane_count);
    return Tile(tile_triple(tile_key), tile_triple(tile_slots), tile_pair(tile_steps, tile_steps + 2u),
                tile_pair(tile_steps + 1u, tile_steps + 3u), tile_word(tile_triangulation),
                tile_pair(tile_altitudes, tile_altitudes + 1u), tile_triple(tile_slopes), tile_triple(tile_slopes + 3u),
                tile_word(tile_slopes + 12u), ivec3(tile_triple(tile_curve)),
                uvec2(tile_pair(tile_curve + 3u, tile_curve + 4u)), tile_int(tile_base_weight), tile_word(tile_mask),
                planes, read_plane(0u), read_plane(planes > 1u ? 1u : 0u));
}

// The squares of slots that a kernel takes in turn, each with at most 256 candidates: GroundTile::leaves() of them.
struct Walk {
    uint list;
    uint leaf_shift;
    bool thin;  // it lists the candidates below its rank limit; otherwise a leaf is all of a block
};

Walk read_walk(Tile tile) {
    uint after_planes = tile_planes + tile.plane_count * plane_words;
    uint blocks = tile_word(tile_blocks);
    if ((tile.plane_count > 0u ? tile.posts.start : blocks) == after_planes) return Walk(blocks, 0u, false);
    return Walk(tile_word(after_planes + thin_leaves), tile_word(after_planes + thin_leaf_shift), true);
}

// x | z << 8, counted in leaves.
uint square_of_leaf(Walk walk, uint leaf) {
    return tile_word(walk.list + (walk.thin ? leaf * leaf_words + leaf_square : leaf)) & 0xffffu;
}

// Lies past every cell's last slot.
const uvec2 past_last_slot = uvec2(4096u);

// The slot of a leaf's nth candidate, for n up to 255.
uvec2 slot_in_leaf(Walk walk, uint leaf, uint nth) {
    uint square = square_of_leaf(walk, leaf);
    uvec2 corner = uvec2(square & 0xffu, square >> 8) * (block_side << walk.leaf_shift);
    if (!walk.thin) return corner + uvec2(nth % block_side, nth / block_side);
    uint at = walk.list + leaf * leaf_words;
    if (nth >= tile_word(at + leaf_square) >> 16) return past_last_slot;
    uint index = tile_word(at + leaf_first) + nth;
    uint place = tile_word(walk.list + index / 2u) >> (index % 2u * 16u);
    return corner + (uvec2(place, place >> 8) & 0xffu);
}

// Among a plane's samples, in 16.16 fixed point.
ivec2 position_in(Plane plane, ivec2 steps) {
    return plane.base + (((steps - 32768) * plane.slope + (steps >> 8) * plane.trim + plane.bias) >> plane.shift);
}

uint word_at(Plane plane, ivec2 position) {
    return plane.start + uint(position.y >> 16) * plane.columns + uint(position.x >> 16);
}

// (a.x b.x + a.y b.y) / 32768 rounded down, for b of 16 signed bits.
int scaled_dot(ivec2 a, ivec2 b) {
    ivec2 high = (a >> 15) * b;
    ivec2 low = (a & 32767) * b;
    return high.x + high.y + ((low.x + low.y) >> 15);
}

bool on_main_diagonal(uint split, uvec2 quad) {
    if (split < split_rows) return ((quad.x ^ quad.y) & (split >> 1)) == (split & 1u);
    return (((split < split_columns ? quad.y : quad.x) ^ split) & 1u) != 0u;
}

// The height, and the rise across one quad along x and z.
ivec3 facet_at(ivec4 h, uint triangulation, ivec2 position) {
    ivec2 p = (position & 0xffff) - 32768;
    int near = h.y - h.x;
    int far = h.w - h.z;
    int left = h.z - h.x;
    int right = h.w - h.y;
    ivec2 rise;
    int twice;
    if (triangulation == split_bilinear) {
        int twist = far - near;
        rise = ivec2(near + far + scaled_dot(ivec2(0, twist), p), left + right + scaled_dot(ivec2(twist, 0), p)) >> 1;
        twice = ((h.x + h.y + h.z + h.w) >> 1) + scaled_dot(ivec2(rise.x, (left + right) >> 1), p);
    } else {
        bool on_main = on_main_diagonal(triangulation, uvec2(position >> 16));
        bool on_right = (on_main ? p.x - p.y : p.x + p.y) >= 0;
        rise = ivec2(on_right == on_main ? near : far, on_right ? right : left);
        twice = (on_main ? h.x + h.w : h.y + h.z) + scaled_dot(rise, p);
    }
    return ivec3(((twice + 1) >> 1) + ((rise.x + rise.y + 65536) >> 17), rise);
}

ivec2 halves(uint word) { return ivec2(word & 0xffffu, word >> 16); }

// `at` holds two signed halves.
int dot_halves(uint at, ivec2 p) {
    int word = tile_int(at);
    return ((word << 16) >> 16) * p.x + (word >> 16) * p.y;
}

bool inside_edge(uint edge, ivec2 p) { return dot_halves(edge, p) > tile_int(edge + 1u); }

int ramp_at(uint ramp, ivec2 p) {
    return clamp(tile_int(ramp + 2u) + (dot_halves(ramp, p) >> tile_int(ramp + 1u)), tile_int(ramp + 3u), tile_int(ramp + 4u));
}

// Finds the highest face at a step, or the first of several as high. `painted` is what its vertices add to the weight,
// and what they take from it.
bool root_on_mesh(Plane faces, ivec2 steps, inout ivec3 facet, inout ivec2 painted) {
    uint bins = faces.start + uint(faces.sign);
    uvec2 size = uvec2(tile_pair(bins + bins_size, bins + bins_size + 1u));
    uvec2 place = uvec2((steps - halves(tile_word(bins + bins_corner))) >> tile_int(bins + bins_shift));
    if (any(greaterThanEqual(place, size))) return false;
    uint bin = bins + bins_starts + place.y * size.x + place.x;

    uint highest = 0u;
    ivec2 on_highest = ivec2(0);
    for (uint entry = tile_word(bin), end = tile_word(bin + 1u); entry < end; ++entry) {
        uint face = faces.start + tile_word(bins + entry) * faces.columns;
        ivec2 least = halves(tile_word(face + face_least));
        ivec2 most = halves(tile_word(face + face_most));
        if (clamp(steps, least, most) != steps) continue;
        ivec2 p = steps - ((least + most + 1) >> 1);
        uint edges = face + face_edges;
        if (!inside_edge(edges, p) || !inside_edge(edges + 2u, p) || !inside_edge(edges + 4u, p)) continue;
        int height = ramp_at(face + face_height, p);
        if (highest != 0u && height <= facet.x) continue;
        facet.x = height;
        highest = face;
        on_highest = p;
    }
    if (highest == 0u) return false;
    facet.yz = tile_pair(highest + face_rise, highest + face_rise + 1u);
    if (faces.columns == weighted_face_words) {
        painted = ivec2(ramp_at(highest + face_adds, on_highest), ramp_at(highest + face_takes, on_highest));
    }
    return true;
}

// `scale` is cap, shift, factor.
uint scaled_square(uvec3 scale, int rise) {
    uint scaled = ((min(uint(rise), scale.x) >> scale.y) * scale.z) >> 16;
    return scaled * scaled;
}

bool slope_allowed(Tile tile, ivec2 size) {
    ivec2 less = max(size - 1, 0);
    if (scaled_square(tile.max_slope_x, less.x) + scaled_square(tile.max_slope_z, less.y) > (1u << 28)) return false;
    if (tile.least_slope == 0u) return true;
    return scaled_square(tile_triple(tile_slopes + 6u), size.x + 1) +
           scaled_square(tile_triple(tile_slopes + 9u), size.y + 1) >= tile.least_slope;
}

// A layer adds to the weight or takes from it, or with a sign of 0 caps it.
int with_layer(int weight, Plane layer, ivec2 steps) {
    ivec2 position = position_in(layer, steps);
    uvec2 share = uvec2(position >> 9) & 127u;
    uint texels = tile_word(word_at(layer, position));
    // Both rows at once, one in each half.
    uint rows = (texels & 0xff00ffu) * (128u - share.x) + ((texels >> 8) & 0xff00ffu) * share.x;
    int own = int(((rows & 0xffffu) * (128u - share.y) + (rows >> 16) * share.y) >> 6);
    return min(weight + layer.sign * own, layer.sign == 0 ? own : full_weight);
}

// `slot` is a column and a row of the cell; it may lie past the last.
uint consider(Tile tile, uvec2 slot, out uvec4 instance) {
    instance = uvec4(0u);
    uint side = tile.slots.x;
    uint first = sward_mix32(tile.key.x + (slot.y * side + slot.x) * tile.key.y);
    uint second = (first ^ tile.key.z) * 0x9e3779b1u;
    second ^= second >> 16;
    uvec2 jitter = (uvec2(second & 0xffffu, second >> 16) * tile.slots.z) >> 16;
    // A slot past the last starts past the last step.
    ivec2 steps = ivec2(((slot << 16) + side - 1u) / side + tile.slots.y + jitter);
    if (any(lessThan(steps, tile.steps_begin)) || any(greaterThanEqual(steps, tile.steps_end))) {
        return refused_no_surface;
    }

    ivec2 position = position_in(tile.posts, steps);
    ivec4 posts = ivec4(0);
    ivec3 facet = ivec3(0);
    ivec2 painted = ivec2(0);
    if (tile.triangulation != split_mesh) {
        uint at = word_at(tile.posts, position);
        posts = ivec4(tile_pair(at, at + 1u), tile_pair(at + tile.posts.columns, at + tile.posts.columns + 1u));
    } else if (!root_on_mesh(tile.posts, steps, facet, painted)) {
        return refused_no_surface;
    }
    int weight = min(tile.base_weight + painted.x, full_weight);
    if (tile.plane_count > 1u) weight = with_layer(weight, tile.first_layer, steps);
    for (uint plane = 2u; plane < tile.plane_count; ++plane) weight = with_layer(weight, read_plane(plane), steps);
    weight = max(weight - painted.y, 0);

    if ((posts.x & 1) != 0) return refused_no_surface;
    if (tile.mask != 0u) {
        uint bit = (slot.x / block_side * side + slot.y) * block_side + slot.x % block_side;
        if (((tile_word(tile.mask + bit / 32u) >> (bit % 32u)) & 1u) != 0u) return refused_excluded;
    }
    if (tile.triangulation != split_mesh) facet = facet_at(posts >> 1, tile.triangulation, position);
    if (facet.x < tile.altitudes.x || facet.x >= tile.altitudes.y) return refused_altitude;
    ivec2 size = abs(facet.yz);
    if (!slope_allowed(tile, size)) return refused_slope;
    uint t = uint((clamp(weight - tile.window.x, 0, tile.window.y) * tile.window.z) >> 16);
    if ((first >> 8) >= (((t * t * (3072u - 2u * t)) >> 14) * tile.keep.x) >> tile.keep.y) return refused_density;

    int exponent = findMSB(uint(size.x | size.y) >> 15) + 1;
    uvec2 gradient = uvec2(facet.yz >> exponent);
    instance = uvec4(uint(steps.x) | (uint(steps.y) << 16), uint((facet.x << 4) | exponent),
                     (gradient.x & 0xffffu) | (gradient.y << 16), (second << 8) | uint(weight >> 8));
    return placed;
}
