// What C++ and the compute rasteriser's GLSL share, under the rules of layout.glsl.

const uint raster_group_size = 32u;
const uint max_raster_samples = 16u;

// Blades and meshes have a program each, since blades need far fewer registers.
const uint of_blades = 0u;
const uint of_meshes = 1u;

// A big triangle is cut into slices of rows. The queue holds this many for each of the two.
const uint max_slices = 1u << 19;

// Pixels are cleared and shaded in tiles.
const uint tile_width = 16u;
const uint tile_height = 8u;

// They are composited in strips. The long edges of a thinner one would leave many of the hardware's lanes idle.
const uint strip_height = 32u;
const uint max_strips = 256u;

// A sample that no plant has reached, in place of an id or a depth.
const uint no_plant = 0xffffffffu;

// What rasterising does to a sample.
const uint keep_depth = 0u;   // keeps the nearest depth
const uint keep_both = 1u;    // keeps the nearest depth and its id, in one 64-bit atomic
const uint keep_id = 2u;      // after keep_depth, keeps the id of what is exactly that deep

// Where the samples' first depths come from.
const uint start_empty = 0u;
const uint start_from_texture = 1u;
const uint start_from_layer = 2u;

// What becomes of a pixel's samples.
const uint resolve_each = 0u;      // a record for each
const uint resolve_blended = 1u;   // one record of their mean, with their coverage in its alpha
const uint resolve_majority = 2u;  // one record of their mean, if they cover half of the pixel
const uint resolve_nearest = 3u;   // one record, of the nearest

// As sward::Wrap. Any other clamps.
const uint wrap_repeat = 0u;
const uint wrap_mirror = 2u;

// One level of blades, or one part of one level of a mesh. Triangles are numbered through all the draws in turn, plant
// after plant, and that number is a triangle's id.
struct RasterDraw {
    uint first_triangle;  // this and the next are filled in on the GPU
    uint first_plant;
    uint bin;        // for blades it is their level
    uint triangles;  // of one plant
    uint vertices;   // in the mesh pool's uvec4s, four to a vertex
    uint indices;    // in its words; 0 for blades
    uint texture;    // in its words; 0 for plain colour
    uint wrap;       // along u | along v << 2
};

// The draws follow it.
struct RasterTotals {
    uvec4 triangles[2];  // for blades and for meshes: a dispatch's groups, then the id after their last
};

// The slices follow it.
struct RasterQueue {
    uvec4 slices[2];  // the same, with the number of slices
    uvec2 strips[max_strips];  // the first pixel that may hold a plant, and the one after the last
};

// A texture in the mesh pool: these words, then the texels of each level.
const uint texture_width = 0u;
const uint texture_height = 1u;
const uint texture_levels = 2u;
const uint texture_level_starts = 3u;  // from the texture's own start

// A band is the part of the viewport that is drawn in one go. Pixels are the window's.
struct RasterUniforms {
    vec4 to_window;    // from normalised device coordinates: a scale, then an offset
    ivec2 band_start;
    ivec2 band_size;
    uvec4 positions;   // a byte for each sample: x | y << 4, in sixteenths of a pixel
    vec2 to_depth;     // the same for depth
    vec2 depth_limits;
    vec2 polygon_offset;  // the factor, and the units in steps of the depth buffer
    float offset_limit;   // or 0
    float depth_step;     // or 0 for a buffer of floats
    uint sample_shift;    // there are 1 << sample_shift samples to a pixel
    uint sample_words;    // 1 for depth alone; 2 for an id, then depth
    uint depth_flip;      // makes a depth's bits sort nearest first
    uint clamps_depth;
    uint keep;
    uint start;
    uint start_layer;
    uint draw_count;
    uint resolve;
    uint first_record;   // in uvec4s
    uint record_size;    // in uvec4s. With 1, one output is stored in floats of 24 bits.
    uint smooth_cuts;    // cut-outs are tested at each sample, not at the pixel's middle
    uint record_step;    // in uvec4s, from one record to the next
    uint unused_0, unused_1, unused_2;
};
