// From a triangle's id to its corners and its edges in the window.

#define SWARD_MESH
#include "raster/common.glsl"
#include "draw/blade_vertex.glsl"
#include "draw/mesh_vertex.glsl"

layout(std430, SWARD_STORAGE(1)) readonly restrict buffer SwardDraws {
    RasterTotals sward_totals;
    RasterDraw sward_draws[];
};
layout(std430, SWARD_STORAGE(4)) readonly restrict buffer SwardMeshes { uvec4 sward_pool[]; };
layout(std430, SWARD_STORAGE(4)) readonly restrict buffer SwardMeshWords { uint sward_pool_words[]; };

// `is_mesh` is a constant wherever these are called, so that each kind of plant gets code of its own.

struct SwardTriangle {
    RasterDraw draw;
    ShapedPlant plant;
    uint number;  // in its plant
};

SwardTriangle sward_triangle(uint id, bool is_mesh) {
    // The last draw that starts at or before it. Those before that one may be empty.
    uint first = is_mesh ? blade_levels : 0u;
    if (is_mesh) {
        for (uint count = sward_raster.draw_count - first; count > 1u; count -= count >> 1) {
            if (sward_draws[first + (count >> 1)].first_triangle <= id) first += count >> 1;
        }
    } else {
        for (uint level = 1u; level < blade_levels; ++level) first += uint(sward_draws[level].first_triangle <= id);
    }
    RasterDraw draw = sward_draws[first];
    uint plant = (id - draw.first_triangle) / draw.triangles;
    return SwardTriangle(draw, shaped_plant(draw.first_plant + plant), id - draw.first_triangle - plant * draw.triangles);
}

// Sets the varyings, and returns the clip position.
vec4 sward_corner(SwardTriangle triangle, uint corner, bool is_mesh) {
    if (!is_mesh) return blade_vertex(triangle.plant, triangle.draw.bin, triangle.number + corner);
    uint at = triangle.draw.vertices + 4u * sward_pool_words[triangle.draw.indices + 3u * triangle.number + corner];
    return mesh_vertex(triangle.plant, uintBitsToFloat(sward_pool[at]), uintBitsToFloat(sward_pool[at + 1u]),
                       uintBitsToFloat(sward_pool[at + 2u]), uintBitsToFloat(sward_pool[at + 3u]));
}

// Triangles are set up in homogeneous coordinates, which need no clipping: one that passes behind the eye has edges like
// any other. This gives x and y in pixels from `origin`, times w; and w.
vec3 sward_place(vec4 clip, vec2 origin) {
    return vec3(clip.xy * sward_raster.to_window.xy + (sward_raster.to_window.zw - origin) * clip.w, clip.w);
}

