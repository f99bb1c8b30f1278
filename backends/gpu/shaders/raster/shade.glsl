// A work group shades each triangle of each pixel of its tile, once, and writes the pixels' records.
// The host's outputs are plain variables here. sward_gather, which follows them, copies the bits of each.

#include "raster/texture.glsl"
#include "raster/strips.glsl"
#include "draw/blade_surface.glsl"

// A pixel's one record may lie over its own samples, and is written when they have all been read.
layout(std430, SWARD_STORAGE(2)) readonly buffer SwardSamples { uvec2 sward_nearest[]; };  // id, depth key
layout(std430, SWARD_STORAGE(3)) writeonly buffer SwardRecords { uvec4 sward_records[]; };

vec4 sward_frag_coord = vec4(0.0);
bool sward_discarded = false;

struct SwardVertex {
    vec3 place;
    vec3 position, normal, albedo, material, previous, current;
    vec4 light, leaf;
    vec2 uv;
};

SwardVertex sward_vertex(SwardTriangle triangle, uint corner, vec2 origin, bool is_mesh) {
    vec3 place = sward_place(sward_corner(triangle, corner, is_mesh), origin);
    return SwardVertex(place, sward_v_position, sward_v_normal, sward_v_albedo, sward_v_material, sward_v_previous,
                       sward_v_current, sward_v_light, sward_v_leaf, sward_v_uv);
}

// What a fragment shader would be given at `point` of the window's `pixel`.
SwardFragment sward_interpolate(uint id, vec2 pixel, vec2 point, bool is_mesh) {
    SwardTriangle triangle = sward_triangle(id, is_mesh);
    SwardVertex a = sward_vertex(triangle, 0u, pixel + point, is_mesh);
    SwardVertex b = sward_vertex(triangle, 1u, pixel + point, is_mesh);
    SwardVertex c = sward_vertex(triangle, 2u, pixel + point, is_mesh);
    mat3 edges = mat3(cross(b.place, c.place), cross(c.place, a.place), cross(a.place, b.place));
    vec3 weights = vec3(edges[0].z, edges[1].z, edges[2].z);
    // Rounding can leave a sample of a sliver outside it.
    weights = max(weights * sign(weights.x + weights.y + weights.z), 0.0) + 1e-30;
    weights /= weights.x + weights.y + weights.z;

#define SWARD_MIX(field) (a.field * weights.x + b.field * weights.y + c.field * weights.z)
    sward_v_position = SWARD_MIX(position);
    sward_v_normal = SWARD_MIX(normal);
    sward_v_albedo = SWARD_MIX(albedo);
    sward_v_material = SWARD_MIX(material);
    sward_v_previous = SWARD_MIX(previous);
    sward_v_current = SWARD_MIX(current);
    sward_v_light = SWARD_MIX(light);
    sward_v_leaf = SWARD_MIX(leaf);
    SwardFragment fragment = sward_fragment();
    if (is_mesh) {
        SwardTexturing map = sward_texturing(triangle.draw, edges, mat3x2(a.uv, b.uv, c.uv));
        vec2 textured = sward_raster.smooth_cuts != 0u ? vec2(0.0) : 0.5 - point;
        vec3 texel = vec3(1.0);
        if (map.texture != 0u) texel = sward_texture_at(map, sward_levels_at(map, textured), textured).rgb;
        fragment.albedo = sward_textured(fragment.albedo, texel);
    } else {
        sward_add_surface(fragment);
    }
    return fragment;
}

SwardFragment sward_interpolate(uint id, vec2 pixel, vec2 point) {
    if (id >= sward_totals.triangles[of_blades].w) return sward_interpolate(id, pixel, point, true);
    return sward_interpolate(id, pixel, point, false);
}

#include "host"

// A record is its depth, then its outputs. A short one keeps the top 24 bits of each channel of one output.
void sward_write_record(uint record, uint depth, uvec4 outputs[SWARD_OUTPUTS]) {
    uint at = sward_raster.first_record + record * sward_raster.record_step;
    if (sward_raster.record_size == 1u) {
        uvec4 kept = (outputs[0] + 0x80u) >> 8;
        sward_records[at] = uvec4(depth, kept.xyz << 8 | (kept.www >> uvec3(16u, 8u, 0u)) & 0xffu);
        return;
    }
    sward_records[at] = uvec4(depth);
    for (uint i = 0u; i < SWARD_OUTPUTS; ++i) sward_records[at + 1u + i] = outputs[i];
}

void sward_write_no_record(uint record) {
    sward_records[sward_raster.first_record + record * sward_raster.record_step] = uvec4(no_plant);
}

// Pixels hold from no triangle to one in every sample, and a few of those are meshes', which take other code. So the
// group lists its fragments, meshes' first, and shades them in batches that keep every invocation busy.
const uint sward_batch = tile_width * tile_height;
shared uint sward_mesh_fragments;
shared uint sward_blade_fragments;
shared uint sward_listed[sward_batch];   // the invocation whose pixel it is << 4 | its first sample
shared uvec2 sward_shaded[sward_batch];  // the samples that it wrote, and the nearest of their keys
shared uvec4 sward_results[SWARD_OUTPUTS * sward_batch];

// Down the columns, as blades run.
ivec2 sward_pixel_of(uint thread) {
    return ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy + uvec2(thread / tile_height, thread % tile_height));
}

bool sward_is_mesh(uint stored_id) { return sward_stored_id(stored_id) >= sward_totals.triangles[of_blades].w; }

// A bit for the first sample of each triangle that is to be shaded: meshes', then blades'.
uvec2 sward_fragments_of(ivec2 pixel) {
    uvec2 firsts = uvec2(0u);
    uint nearest = no_plant;
    for (uint i = 0u; i < sward_samples(); ++i) {
        uvec2 held = sward_nearest[sward_sample_at(pixel, i)];
        if (held.x == no_plant) {
            if (sward_raster.resolve == resolve_each) sward_write_no_record(sward_record_at(pixel) + i);
            continue;
        }
        uvec2 own = sward_is_mesh(held.x) ? uvec2(1u << i, 0u) : uvec2(0u, 1u << i);
        if (sward_raster.resolve == resolve_nearest) {
            if (held.y < nearest) firsts = own;
            nearest = min(nearest, held.y);
            continue;
        }
        bool is_first = true;
        for (uint before = 0u; before < i; ++before) is_first = is_first && sward_nearest[sward_sample_at(pixel, before)].x != held.x;
        if (is_first) firsts |= own;
    }
    return firsts;
}

// Shades the fragment that is listed for this invocation, and writes its samples' records or leaves its result.
void sward_shade_listed(uint thread) {
    ivec2 pixel = sward_pixel_of(sward_listed[thread] >> 4);
    uint first = sward_listed[thread] & 15u;
    uvec2 own = sward_nearest[sward_sample_at(pixel, first)];
    uint same = 1u << first;
    vec2 centroid_sum = sward_sample_position(first);
    for (uint i = first + 1u; i < sward_samples() && sward_raster.resolve != resolve_nearest; ++i) {
        uvec2 held = sward_nearest[sward_sample_at(pixel, i)];
        if (held.x != own.x) continue;
        same |= 1u << i;
        own.y = min(own.y, held.y);
        centroid_sum += sward_sample_position(i);
    }
    vec2 corner = vec2(pixel + sward_raster.band_start);
    SwardFragment fragment = sward_interpolate(sward_stored_id(own.x), corner, centroid_sum / float(bitCount(same)));
    sward_frag_coord = vec4(corner + 0.5, uintBitsToFloat(sward_depth_bits(own.y)), 1.0 / sward_v_current.z);
    sward_discarded = false;
    sward_shade(fragment);
    uvec4 outputs[SWARD_OUTPUTS];
    for (uint i = 0u; i < SWARD_OUTPUTS; ++i) outputs[i] = uvec4(0u);
    sward_gather(outputs);
    uint written = sward_discarded ? 0u : same;

    if (sward_raster.resolve != resolve_each) {
        sward_shaded[thread] = uvec2(written, own.y);
        for (uint i = 0u; i < SWARD_OUTPUTS; ++i) sward_results[i * sward_batch + thread] = outputs[i];
        return;
    }
#ifdef SWARD_COVERAGE_OUTPUT
    // As on the hardware, the alpha that a shading gives a mesh thins its samples.
    if (sward_view.alpha_to_coverage != 0u && sward_samples() > 1u && sward_is_mesh(own.x)) {
        float alpha = clamp(uintBitsToFloat(outputs[SWARD_COVERAGE_OUTPUT].a), 0.0, 1.0);
        written &= (1u << uint(alpha * float(sward_samples()) + 0.5)) - 1u;
    }
#endif
    for (; same != 0u; same &= same - 1u) {
        uint i = uint(findLSB(same));
        uint depth = (written >> i & 1u) != 0u ? sward_depth_bits(sward_nearest[sward_sample_at(pixel, i)].y) : no_plant;
        sward_write_record(sward_record_at(pixel) + i, depth, outputs);
    }
}

// Of a pixel that has one record.
struct SwardSum {
    uvec4 outputs[SWARD_OUTPUTS];  // the nearest fragment's, or the bits of the weighted sum of all
    float weight;
    uint written;
    uint nearest;
};

void sward_add_result(inout SwardSum sum, uint listed) {
    uvec2 shaded = sward_shaded[listed];
    if (shaded.x == 0u) return;
    sum.written |= shaded.x;
    sum.nearest = min(sum.nearest, shaded.y);
    // Colours count as they will look once tone mapped, or one glint would take over its pixel.
    vec3 colour = max(uintBitsToFloat(sward_results[listed].rgb), 0.0);
    float weight = float(bitCount(shaded.x));
    if (sward_raster.resolve == resolve_blended) weight /= 1.0 + max(colour.r, max(colour.g, colour.b));
    sum.weight += weight;
    for (uint i = 0u; i < SWARD_OUTPUTS; ++i) {
        uvec4 result = sward_results[i * sward_batch + listed];
        sum.outputs[i] = sward_raster.resolve == resolve_nearest
                             ? result
                             : floatBitsToUint(uintBitsToFloat(sum.outputs[i]) + uintBitsToFloat(result) * weight);
    }
}

// Returns whether the record holds a plant.
bool sward_write_sum(SwardSum sum, uint record) {
    float coverage = float(bitCount(sum.written)) / float(sward_samples());
    // The first sample settles a tie, so that blades keep their width.
    bool is_minor = coverage < 0.5 || (coverage == 0.5 && (sum.written & 1u) == 0u);
    if (coverage == 0.0 || (sward_raster.resolve == resolve_majority && is_minor)) {
        sward_write_no_record(record);
        return false;
    }
    for (uint i = 0u; sward_raster.resolve != resolve_nearest && i < SWARD_OUTPUTS; ++i) {
        vec4 mean = uintBitsToFloat(sum.outputs[i]) / sum.weight;
        sum.outputs[i] = floatBitsToUint(sward_raster.resolve == resolve_blended ? vec4(mean.rgb, 1.0) * coverage : mean);
    }
    sward_write_record(record, sward_depth_bits(sum.nearest), sum.outputs);
    return true;
}

// Lists those of a pixel's fragments whose places are before `end`. `place` is the next one's.
void sward_list(inout uint firsts, inout uint place, uint end) {
    for (; firsts != 0u && place < end; firsts &= firsts - 1u)
        sward_listed[place++ % sward_batch] = gl_LocalInvocationIndex << 4 | uint(findLSB(firsts));
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0u) sward_mesh_fragments = sward_blade_fragments = 0u;
    barrier();
    ivec2 pixel = sward_pixel_of(thread);
    bool in_band = all(lessThan(pixel, sward_raster.band_size));
    uvec2 firsts = in_band ? sward_fragments_of(pixel) : uvec2(0u);
    bool used = firsts != uvec2(0u);
    uvec2 places = uvec2(0u);
    if (firsts.x != 0u) places.x = atomicAdd(sward_mesh_fragments, uint(bitCount(firsts.x)));
    if (firsts.y != 0u) places.y = atomicAdd(sward_blade_fragments, uint(bitCount(firsts.y)));
    barrier();
    places.y += sward_mesh_fragments;
    uint total = sward_mesh_fragments + sward_blade_fragments;

    SwardSum sum;
    for (uint i = 0u; i < SWARD_OUTPUTS; ++i) sum.outputs[i] = uvec4(0u);
    sum.weight = 0.0;
    sum.written = 0u;
    sum.nearest = no_plant;
    for (uint start = 0u; start < total; start += sward_batch) {
        uvec2 from = places;
        sward_list(firsts.x, places.x, start + sward_batch);
        sward_list(firsts.y, places.y, start + sward_batch);
        barrier();
        if (start + thread < total) sward_shade_listed(thread);
        barrier();
        if (sward_raster.resolve == resolve_each) continue;
        for (; from.x < places.x; ++from.x) sward_add_result(sum, from.x - start);
        for (; from.y < places.y; ++from.y) sward_add_result(sum, from.y - start);
    }
    if (in_band && sward_raster.resolve != resolve_each) used = sward_write_sum(sum, sward_record_at(pixel));
    sward_widen_strip(used, uint(pixel.x));
}
