// Sets a triangle up for rasterising. SWARD_KIND is of_blades or of_meshes.
// Either of two programs may draw a triangle, so all that decides its samples and their depths is `precise`.

#include "raster/texture.glsl"

const bool is_mesh = SWARD_KIND == of_meshes;

// x and y are in pixels from `origin`, which is near the plant and so keeps the numbers small.
struct Setup {
    vec3 slopes;  // on each edge, x = slope * y + intercept
    uint id;      // as it is stored
    vec3 intercepts;
    int first_row;
    vec3 sides;  // far to the right for a left edge, and far to the left for a right one
    float base_depth;
    vec3 depth;  // a plane, to which `base_depth` is added
    uint first_line;  // among the work group's
    vec2 depth_bounds;
    ivec2 origin;   // in the band
    ivec2 columns;  // of the band: the first that it may touch, and the one after the last
};

// What cuts samples out of a mesh.
struct Cuts {
    SwardTexturing map;
    vec3 limits;  // as sward_v_cuts
    vec3 uncut;   // at (x, y, 1), it has the sign of sward_v_uncut
};

struct Extent {
    int rows;  // 0 if it touches no sample of the band
    float mean_width;
};

const float far_off = 1e6;

// Swapping `a` and `b` negates it exactly, so two triangles agree on the edge that they share.
vec3 edge_through(vec3 a, vec3 b) {
    precise vec3 first = a.yzx * b.zxy;
    precise vec3 second = a.zxy * b.yzx;
    precise vec3 edge = first - second;
    return edge;
}

// Around all of the triangle that is in front of the eye: its least x and y, then its greatest.
vec4 bounds_of(mat3 corners) {
    const float least_w = 1e-5;
    vec4 bounds = vec4(1e9, 1e9, -1e9, -1e9);
    for (int i = 0; i < 3; ++i) {
        vec3 from = corners[i];
        vec3 to = corners[(i + 1) % 3];
        if (from.z >= least_w) bounds = vec4(min(bounds.xy, from.xy / from.z), max(bounds.zw, from.xy / from.z));
        if ((from.z >= least_w) == (to.z >= least_w)) continue;
        vec2 crossing = mix(from.xy, to.xy, (least_w - from.z) / (to.z - from.z)) / least_w;
        bounds = vec4(min(bounds.xy, crossing), max(bounds.zw, crossing));
    }
    return clamp(bounds, -far_off, far_off);
}

float polygon_offset_of(Setup setup) {
    if (sward_raster.polygon_offset == vec2(0.0)) return 0.0;
    float float_step = uintBitsToFloat(floatBitsToUint(min(abs(setup.depth_bounds.y), 1.0)) & 0x7f800000u) / 8388608.0;
    float step_size = sward_raster.depth_step != 0.0 ? sward_raster.depth_step : float_step;
    float offset = dot(sward_raster.polygon_offset, vec2(max(abs(setup.depth.x), abs(setup.depth.y)), step_size));
    float limit = sward_raster.offset_limit;
    return limit > 0.0 ? min(offset, limit) : limit < 0.0 ? max(offset, limit) : offset;
}

Extent set_up(uint id, out Setup setup, out Cuts cuts) {
    SwardTriangle triangle = sward_triangle(id, is_mesh);
    vec4 root = sward_view.view_projection * vec4(triangle.plant.pose.root, 1.0);
    vec2 origin = floor(clamp(root.xy / max(root.w, 1e-6), -1.0, 1.0) * sward_raster.to_window.xy + sward_raster.to_window.zw);
    mat3 corners;
    vec3 clip_depths;
    mat3x2 uvs;
    vec3 uncut;
    for (uint i = 0u; i < 3u; ++i) {
        precise vec4 clip = sward_corner(triangle, i, is_mesh);
        precise vec3 place = sward_place(clip, origin);
        corners[i] = place;
        precise float clip_depth = clip.z * sward_raster.to_depth.x + clip.w * sward_raster.to_depth.y;
        clip_depths[i] = clip_depth;
        uvs[i] = sward_v_uv;
        uncut[i] = is_mesh ? sward_v_uncut : 1.0;
    }

    setup.id = sward_stored_id(id);
    setup.origin = ivec2(origin) - sward_raster.band_start;
    vec4 bounds = bounds_of(corners);
    // How far a sample can be from its pixel's middle, and a little for rounding.
    float spread = sward_raster.sample_shift == 0u ? 0.002 : 0.502;
    ivec4 box = ivec4(ceil(bounds.xy - 0.5 - spread), floor(bounds.zw + 0.5 + spread)) + setup.origin.xyxy;
    box = ivec4(max(box.xy, 0), min(box.zw, sward_raster.band_size));
    setup.columns = box.xz;
    setup.first_row = box.y;
    setup.first_line = 0u;
    // From the first corner, so that a tiny triangle's area isn't lost in the rounding of its place.
    precise vec3 terms = corners[0] * edge_through(corners[1] - corners[0], corners[2] - corners[0]);
    precise float area = terms.x + terms.y + terms.z;
    bool is_seen = all(lessThan(box.xy, box.zw)) && abs(area) > 0.0 && any(greaterThanEqual(uncut, vec3(0.0)));

    mat3 edges = mat3(edge_through(corners[1], corners[2]), edge_through(corners[2], corners[0]), edge_through(corners[0], corners[1]));
    for (int i = 0; i < 3; ++i) {
        vec3 edge = edges[i] * sign(area);
        // A level edge is given the least of slopes, the same way round for both of its triangles.
        if (abs(edge.x) <= abs(edge.y) * 1e-12) edge.x = edge.y * 1e-12;
        is_seen = is_seen && edge.x != 0.0;
        precise vec2 line = -edge.yz / edge.x;
        setup.slopes[i] = line.x;
        setup.intercepts[i] = line.y;
        setup.sides[i] = sign(edge.x) * far_off;
    }

    vec3 w = vec3(corners[0].z, corners[1].z, corners[2].z);
    bool in_front = min(w.x, min(w.y, w.z)) > 0.0;
    precise vec3 depths = clip_depths / w;
    setup.base_depth = in_front ? depths.x : 0.0;
    precise vec3 rises = (in_front ? (depths - depths.x) * w : clip_depths) / area;
    precise vec3 plane = edges[0] * rises.x + edges[1] * rises.y + edges[2] * rises.z;
    setup.depth = plane;
    setup.depth_bounds = in_front ? vec2(min(depths.x, min(depths.y, depths.z)), max(depths.x, max(depths.y, depths.z)))
                                  : vec2(-1e9, 1e9);
    if (sward_raster.clamps_depth != 0u) {
        float offset = polygon_offset_of(setup);
        setup.base_depth += offset;
        setup.depth_bounds = clamp(setup.depth_bounds + offset, sward_raster.depth_limits.x, sward_raster.depth_limits.y);
    }
    cuts = Cuts(sward_texturing(triangle.draw, edges, uvs), sward_v_cuts,
                any(lessThan(uncut, vec3(0.0))) ? edges * uncut * sign(area) : vec3(0.0, 0.0, 1.0));

    float width = float(box.z - box.x);
    if (in_front) width = min(width, 0.5 * abs(area) / (w.x * w.y * w.z * max(bounds.w - bounds.y, 1.0)));
    return Extent(is_seen ? box.w - box.y : 0, width);
}
