// An invocation shades each triangle that holds samples of its pixel, once, and writes the pixel's records.
// The host's outputs are plain variables here. sward_gather, which follows them, copies the bits of each.

#include "raster/texture.glsl"
#include "raster/strips.glsl"
#include "draw/shading.glsl"

// A pixel's one record may lie over its own samples, and is written when they have all been read.
layout(std430, SWARD_STORAGE(2)) readonly buffer SwardSamples { uvec2 sward_nearest[]; };  // id, depth key
layout(std430, SWARD_STORAGE(3)) writeonly buffer SwardRecords { uvec4 sward_records[]; };

vec4 sward_frag_coord = vec4(0.0);
bool sward_discarded = false;

struct SwardVertex {
    vec3 place;
    vec3 position, normal, albedo, material, previous, current;
    vec4 light;
    vec2 leaf, uv;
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

// A bit for each of a pixel's samples that is still to be shaded.
uint sward_samples_to_shade(ivec2 pixel) {
    uint covered = 0u;
    uvec2 nearest = uvec2(0u, no_plant);  // its bit, its key
    for (uint i = 0u; i < sward_samples(); ++i) {
        uvec2 held = sward_nearest[sward_sample_at(pixel, i)];
        if (held.x == no_plant) continue;
        covered |= 1u << i;
        if (held.y < nearest.y) nearest = uvec2(1u << i, held.y);
    }
    return sward_raster.resolve == resolve_nearest ? nearest.x : covered;
}

// Returns whether any record holds a plant.
bool sward_shade_pixel(ivec2 pixel) {
    uint record = sward_record_at(pixel);
    vec2 corner = vec2(pixel + sward_raster.band_start);
    bool averages = sward_raster.resolve == resolve_blended || sward_raster.resolve == resolve_majority;
    uint written = 0u;
    uint nearest = no_plant;
    float total_weight = 0.0;
    vec4 sums[SWARD_OUTPUTS];
    for (uint i = 0u; i < SWARD_OUTPUTS; ++i) sums[i] = vec4(0.0);
    uvec4 outputs[SWARD_OUTPUTS];

    for (uint waiting = sward_samples_to_shade(pixel); waiting != 0u;) {
        // Meshes have the least ids. Taking them first keeps neighbouring invocations on the same path.
        uint id = no_plant;
        for (uint rest = waiting; rest != 0u; rest &= rest - 1u) id = min(id, sward_nearest[sward_sample_at(pixel, uint(findLSB(rest)))].x);
        uint same = 0u;
        uint key = no_plant;
        vec2 centroid_sum = vec2(0.0);
        for (uint rest = waiting; rest != 0u; rest &= rest - 1u) {
            uint i = uint(findLSB(rest));
            uvec2 held = sward_nearest[sward_sample_at(pixel, i)];
            if (held.x != id) continue;
            same |= 1u << i;
            key = min(key, held.y);
            centroid_sum += sward_sample_position(i);
        }
        waiting &= ~same;
        float count = float(bitCount(same));
        SwardFragment fragment = sward_interpolate(sward_stored_id(id), corner, centroid_sum / count);
        sward_frag_coord = vec4(corner + 0.5, uintBitsToFloat(sward_depth_bits(key)), 1.0 / sward_v_current.z);
        sward_discarded = false;
        sward_shade(fragment);
        if (sward_discarded) continue;
        for (uint i = 0u; i < SWARD_OUTPUTS; ++i) outputs[i] = uvec4(0u);
        sward_gather(outputs);
#ifdef SWARD_COVERAGE_OUTPUT
        // As on the hardware, the alpha that a shading gives a mesh thins its samples.
        if (sward_view.alpha_to_coverage != 0u && sward_raster.resolve == resolve_each && sward_samples() > 1u &&
            sward_stored_id(id) >= sward_totals.triangles[of_blades].w) {
            float alpha = clamp(uintBitsToFloat(outputs[SWARD_COVERAGE_OUTPUT].a), 0.0, 1.0);
            same &= (1u << uint(alpha * float(sward_samples()) + 0.5)) - 1u;
        }
#endif
        written |= same;
        nearest = min(nearest, key);

        if (averages) {
            // Colours count as they will look once tone mapped, or one glint would take over its pixel.
            vec3 colour = max(uintBitsToFloat(outputs[0].rgb), 0.0);
            float weight = sward_raster.resolve == resolve_blended ? count / (1.0 + max(colour.r, max(colour.g, colour.b))) : count;
            for (uint i = 0u; i < SWARD_OUTPUTS; ++i) sums[i] += uintBitsToFloat(outputs[i]) * weight;
            total_weight += weight;
        } else if (sward_raster.resolve == resolve_each) {
            for (; same != 0u; same &= same - 1u) {
                uint i = uint(findLSB(same));
                sward_write_record(record + i, sward_depth_bits(sward_nearest[sward_sample_at(pixel, i)].y), outputs);
            }
        }
    }

    if (sward_raster.resolve == resolve_each) {
        for (uint i = 0u; i < sward_samples(); ++i) {
            if ((written >> i & 1u) == 0u) sward_write_no_record(record + i);
        }
        return written != 0u;
    }
    float coverage = float(bitCount(written)) / float(sward_samples());
    // The first sample settles a tie, so that blades keep their width.
    bool is_minor = coverage < 0.5 || (coverage == 0.5 && (written & 1u) == 0u);
    if (coverage == 0.0 || (sward_raster.resolve == resolve_majority && is_minor)) {
        sward_write_no_record(record);
        return false;
    }
    if (sward_raster.resolve == resolve_blended) sums[0] = vec4(sums[0].rgb, total_weight) * coverage;
    for (uint i = 0u; averages && i < SWARD_OUTPUTS; ++i) outputs[i] = floatBitsToUint(sums[i] / total_weight);
    sward_write_record(record, sward_depth_bits(nearest), outputs);
    return true;
}

void main() {
    // Down the columns, as blades run.
    uint thread = gl_LocalInvocationIndex;
    ivec2 pixel = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy + uvec2(thread / tile_height, thread % tile_height));
    sward_widen_strip(all(lessThan(pixel, sward_raster.band_size)) && sward_shade_pixel(pixel), uint(pixel.x));
}
