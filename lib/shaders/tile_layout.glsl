// Where each field of a ground tile lies, in words. This file is both GLSL and C++.

const uint tile_key = 0u;            // start, stride, salt
const uint tile_slots = 3u;          // side, margin, span
const uint tile_steps = 6u;          // x begin, x end, z begin, z end: the part of the cell to scatter
const uint tile_triangulation = 10u;
const uint tile_altitudes = 11u;     // begin, end
const uint tile_slopes = 13u;        // max x, max z, min x, min z (each cap, shift, factor), least
const uint tile_curve = 26u;         // low, width, gain, keep, shift
const uint tile_base_weight = 31u;
const uint tile_mask = 32u;          // where the exclusion mask starts; 0 without one
const uint tile_blocks = 33u;        // where the blocks are listed, in the order of the walk: x | z << 8
const uint tile_plane_count = 34u;
const uint tile_planes = 35u;        // the posts' plane, then each layer's

const uint plane_x = 0u;             // base, slope, trim, bias, shift
const uint plane_z = 5u;
const uint plane_start = 10u;
const uint plane_columns = 11u;
const uint plane_rows = 12u;
const uint plane_sign = 13u;
const uint plane_words = 14u;

// Only a thin tile has words between the last plane's description and the first plane's values.
const uint thin_leaves = 0u;         // where the leaves are listed, in the order of the walk
const uint thin_leaf_shift = 1u;
const uint thin_words = 2u;

const uint leaf_square = 0u;         // x | z << 8 | its candidates << 16
const uint leaf_first = 1u;          // in half words from the first leaf; each is a column | row << 8 of the leaf
const uint leaf_words = 2u;

const uint split_main = 0u;
const uint split_anti = 1u;
const uint split_alternating = 2u;
const uint split_alternating_anti = 3u;
const uint split_bilinear = 4u;
const uint split_rows = 5u;          // main where j is even; then where it is odd
const uint split_columns = 7u;       // the same for i
const uint split_mesh = 16u;         // the first plane holds a face in each row, and its sign says where the bins follow

const uint face_least = 0u;          // x | z << 16, in steps
const uint face_most = 1u;
const uint face_edges = 2u;          // three of: normal, above
const uint face_rise = 8u;           // dx, dz
const uint face_height = 10u;        // gradient, shift, base, low, high
const uint face_adds = 15u;          // the same; a face ends here unless the type reads vertex weights
const uint face_takes = 20u;
const uint weighted_face_words = 25u;

const uint bins_corner = 0u;         // x | z << 16, in steps
const uint bins_shift = 1u;
const uint bins_size = 2u;           // columns, rows
const uint bins_starts = 4u;         // where each bin's faces are listed, and the last list ends, from the first word
