// Rasterises the triangles that a work group has set up, one for each invocation. They differ in height, so the group shares
// out their lines.

#ifdef SWARD_WIDE_ATOMICS
#extension GL_ARB_gpu_shader_int64 : require
#ifdef VULKAN
#extension GL_EXT_shader_atomic_int64 : require
#else
#extension GL_NV_shader_atomic_int64 : require
#endif
#endif

#include "raster/setup.glsl"

layout(local_size_x = raster_group_size) in;

layout(std430, SWARD_STORAGE(2)) buffer SwardSampleWords { uint sample_words[]; };
#ifdef SWARD_WIDE_ATOMICS
layout(std430, SWARD_STORAGE(2)) buffer SwardSamples { uint64_t samples[]; };
#endif
layout(std430, SWARD_STORAGE(5)) buffer SwardQueue {
    RasterQueue queue;
    uvec2 slices[];  // a triangle's id; the slice's first row, and in the high half its number of rows
};

shared Setup setups[raster_group_size];
shared Cuts all_cuts[is_mesh ? raster_group_size : 1u];
shared uint line_counts[raster_group_size];
shared uint first_lines[raster_group_size];

#ifdef SWARD_WIDE_ATOMICS
const uint keep_with_ids = keep_both;
#else
const uint keep_with_ids = keep_id;
#endif

// The samples of one line that a triangle holds.
struct Span {
    uint triangle;  // in the work group
    int row;
    ivec2 columns;
    uint at;     // the first sample
    vec2 point;  // its place, from the triangle's origin
};

void keep_nearest(uint at, uint key, uint id, uint keep) {
#ifdef SWARD_WIDE_ATOMICS
    if (keep == keep_both) {
        atomicMin(samples[at], packUint2x32(uvec2(id, key)));
        return;
    }
#endif
    uint word = (at + 1u) * sward_raster.sample_words - 1u;
    if (keep == keep_depth) {
        atomicMin(sample_words[word], key);
    } else if (sample_words[word] == key) {
        atomicMin(sample_words[word - 1u], id);
    }
}

// False if the near or the far plane cuts the sample off.
bool find_key(Setup setup, vec2 point, out uint key) {
    precise float depth = fma(setup.depth.x, point.x, fma(setup.depth.y, point.y, setup.depth.z) + setup.base_depth);
    depth = clamp(depth, setup.depth_bounds.x, setup.depth_bounds.y);
    key = sward_key_of(depth);
    return depth >= sward_raster.depth_limits.x && depth <= sward_raster.depth_limits.y;
}

// Atomics whose results aren't used cost no wait, so this is quicker than testing each sample's depth first.
void fill_span(Setup setup, Span span, uint keep) {
    for (uint end = span.at + uint(span.columns.y - span.columns.x) * sward_sample_step; span.at < end; span.at += sward_sample_step) {
        uint key;
        if (find_key(setup, span.point, key)) keep_nearest(span.at, key, setup.id, keep);
        ++span.point.x;
    }
}

// A mesh loses samples to a cut, its dither and its texture.
void fill_cut_span(Setup setup, Span span) {
    Cuts cuts = all_cuts[is_mesh ? span.triangle : 0u];
    bool is_textured = cuts.limits.x > 0.0 && cuts.map.texture != 0u;
    SwardLevels levels = SwardLevels(ivec2(1), uvec2(0u), 0.0);
    if (is_textured) levels = sward_levels_at(cuts.map, span.point + vec2(0.5 * float(span.columns.y - span.columns.x - 1), 0.0));
    for (int column = span.columns.x; column < span.columns.y; ++column, ++span.point.x, span.at += sward_sample_step) {
        uint key;
        bool kept = find_key(setup, span.point, key) && dot(cuts.uncut, vec3(span.point, 1.0)) >= 0.0 &&
                    sward_dithered_in(vec2(ivec2(column, span.row) + sward_raster.band_start) + 0.5, cuts.limits.yz);
        if (is_textured) {
            vec2 tested = sward_raster.smooth_cuts != 0u ? span.point : floor(span.point) + 0.5;
            kept = sward_texture_at(cuts.map, levels, tested).a >= cuts.limits.x && kept;
        }
        if (kept) keep_nearest(span.at, key, setup.id, sward_raster.keep);
    }
}

// `line` is among the work group's. Within a triangle it is a row << sample_shift | a sample.
void draw_line(uint triangle, uint line) {
    Setup setup = setups[triangle];
    line -= setup.first_line;
    uint index = line & (sward_samples() - 1u);
    int row = setup.first_row + int(line >> sward_raster.sample_shift);
    vec2 position = sward_sample_position(index);
    float y = float(row - setup.origin.y) + position.y;
    precise vec3 crossings = fma(setup.slopes, vec3(y), setup.intercepts) - position.x;
    vec3 lefts = min(crossings, setup.sides);
    vec3 rights = max(crossings, setup.sides);
    // A sample on an edge belongs to the triangle on its right.
    vec2 ends = ceil(vec2(max(lefts.x, max(lefts.y, lefts.z)), min(rights.x, min(rights.y, rights.z))));
    ivec2 columns = clamp(ivec2(clamp(ends, -far_off, far_off)) + setup.origin.x, setup.columns.x, setup.columns.y);

    if (columns.x >= columns.y) return;
    Span span = Span(triangle, row, columns, sward_sample_at(ivec2(columns.x, row), index),
                     vec2(float(columns.x - setup.origin.x) + position.x, y));
    // Each of these is a loop with nothing in it that it doesn't need.
    if (is_mesh) {
        fill_cut_span(setup, span);
    } else if (sward_raster.keep == keep_depth) {
        fill_span(setup, span, keep_depth);
    } else {
        fill_span(setup, span, keep_with_ids);
    }
}

// Every invocation of the work group calls it, with its own triangle.
void draw_rows(Setup setup, Cuts cuts, int rows) {
    uint thread = gl_LocalInvocationIndex;
    line_counts[thread] = uint(rows) << sward_raster.sample_shift;
    barrier();
    uint total = 0u;
    for (uint i = 0u; i < raster_group_size; ++i) {
        setup.first_line = i == thread ? total : setup.first_line;
        total += line_counts[i];
    }
    first_lines[thread] = setup.first_line;
    setups[thread] = setup;
    if (is_mesh) all_cuts[is_mesh ? thread : 0u] = cuts;
    barrier();
    // The same count for every invocation, and a search with no branch, keep them in step. With a loop of its own for
    // each, an H200 took twice as long.
    for (uint start = 0u; start < total; start += raster_group_size) {
        uint line = start + thread;
        uint triangle = 0u;
        for (uint stride = raster_group_size / 2u; stride != 0u; stride /= 2u) {
            triangle += first_lines[triangle + stride] <= line ? stride : 0u;
        }
        if (line < total) draw_line(triangle, line);
    }
}
