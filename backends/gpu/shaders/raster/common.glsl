// What every step of the compute rasteriser shares. The steps, for each band: clear.glsl empties the samples,
// triangles.glsl rasterises small triangles and queues big ones in slices, slices.glsl rasterises those, shade.glsl or
// depths.glsl turns samples into records, and composite.glsl writes the records to the host's framebuffer.

#include "layout.glsl"
#include "raster/layout.glsl"

layout(std140, SWARD_UNIFORMS) uniform SwardDraw {
    DrawUniforms sward_view;
    RasterUniforms sward_raster;
};

uint sward_samples() { return 1u << sward_raster.sample_shift; }

vec2 sward_sample_position(uint index) {
    uvec2 pair = index < 8u ? sward_raster.positions.xy : sward_raster.positions.zw;
    uint bits = ((index & 4u) == 0u ? pair.x : pair.y) >> (8u * (index & 3u));
    return vec2(bits & 15u, (bits >> 4) & 15u) * (1.0 / 16.0);
}

// Each sample of a row of pixels has a line of its own. Four lines are interleaved, since neighbouring invocations
// rasterise neighbouring lines, and so share a sector of memory. `pixel` is in the band.
const uint sward_sample_step = 4u;
uint sward_sample_at(ivec2 pixel, uint index) {
    uint line = uint(pixel.y) << sward_raster.sample_shift | index;
    return ((line >> 2) * uint(sward_raster.band_size.x) + uint(pixel.x)) * sward_sample_step + (line & 3u);
}

// The least key is the nearest.
uint sward_key_of(float depth) { return (floatBitsToUint(depth) & 0x7fffffffu) ^ sward_raster.depth_flip; }
uint sward_depth_bits(uint key) { return key ^ sward_raster.depth_flip; }

// Of two triangles at one depth the later wins, as it does on the hardware. This is its own inverse.
uint sward_stored_id(uint id) { return no_plant - 1u - id; }

// The first of a pixel's records.
uint sward_record_at(ivec2 pixel) {
    uint at = uint(pixel.y) * uint(sward_raster.band_size.x) + uint(pixel.x);
    return sward_raster.resolve == resolve_each ? at << sward_raster.sample_shift : at;
}
