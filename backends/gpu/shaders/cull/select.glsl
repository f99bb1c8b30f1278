// A work group tests one cluster and then its instances, and lists those that pass. It runs once for each page.
//
// Where the list may overflow, it first runs only to count plants by their range, and limit.glsl finds where to stop.

#include "cull/occlusion.glsl"

layout(local_size_x = cull_group_size) in;

layout(std430, SWARD_STORAGE(4)) readonly buffer SwardPage { uvec4 page[]; };  // its number comes first

const uint per_thread = 256u / cull_group_size;
const uint words_per_level = 256u / 32u;

// A bit for each instance that a level draws. Bits keep their order, as places taken by atomics would not.
shared uint chosen[detail_levels * words_per_level];
shared uint chosen_before[detail_levels * words_per_level];  // within the level
shared uint level_count[detail_levels];
shared uint level_list_first[detail_levels];
shared uint too_far;
shared bool fits;

bool cluster_is_visible(ClusterRecord cluster, PatchRecord record, LookRecord look) {
    vec2 corner = vec2((cluster.count_leaf >> 16) & 0xffu, cluster.count_leaf >> 24) * record.leaf_size;
    vec2 heights = vec2(cluster.min_height, cluster.max_height) * (1.0 / 4096.0);
    vec3 least = vec3(max(corner, record.plan_min), heights.x).xzy;
    vec3 greatest = vec3(min(corner + record.leaf_size, record.plan_max), heights.y).xzy;
    mat3 rotation = mat3(look.ground.rotation);
    vec3 centre = record.offset + rotation * (0.5 * (least + greatest));
    vec3 half_size = mat3(abs(rotation[0]), abs(rotation[1]), abs(rotation[2])) * abs(0.5 * (greatest - least)) + 0.01;
    if (length(max(abs(centre) - half_size, 0.0)) > record.range) return false;
    float reach = reach_of(record, look, kept_in(record, look, length(abs(centre) + half_size)));
    return in_frustum(centre, half_size, reach) && !is_hidden(centre, half_size + reach);
}

// The level of detail, how many levels draw the instance (none, that one, or that one and the next), and its bucket.
uvec3 levels_of(uvec4 instance, PatchRecord record, LookRecord look) {
    if (look.variants > 1u && sward_variant(instance, look.variants) != look.variant) return uvec3(0u);
    vec3 root = root_of(instance, record, look);
    float range = length(root);
    float kept = kept_in(record, look, range);
    if (range >= record.range || sward_draw(instance, sward_stream_rank) >= kept * thinning_band) return uvec3(0u);
    if ((range < look.close_distance) != is_close(look)) return uvec3(0u);
    float reach = reach_of(record, look, kept);
    if (!in_frustum(root, vec3(0.0), reach) || is_hidden(root, vec3(reach))) return uvec3(0u);
    float detail = is_close(look) ? close_detail_at(look, range) : detail_at(look, instance, range);
    // Buckets are finest close by, where plants are densest.
    float bucket = sqrt(max((range - cull.nearest) * cull.range_scale, 0.0)) * float(range_buckets);
    return uvec3(uint(detail), look.mesh_levels != 0u && morph_of(look, detail) > 0.0 ? 2u : 1u,
                 min(uint(bucket), range_buckets - 1u));
}

void count_level(uint level) {
    uint count = 0u;
    for (uint word = level * words_per_level; word < (level + 1u) * words_per_level; ++word) {
        chosen_before[word] = count;
        count += uint(bitCount(chosen[word]));
    }
    level_count[level] = count;
}

void reserve(LookRecord look) {
    uint total = level_count[0] + level_count[1] + level_count[2] + level_count[3];
    // A cluster is tested for each variant, and once more if it is close.
    if (look.variant == 0u && !is_close(look)) atomicAdd(counters.clusters, 1u);
    if (too_far != 0u) atomicAdd(counters.too_far, too_far);
    uint first = total == 0u ? 0u : atomicAdd(counters.requested, total);
    // The plan's bound or limit.glsl sees to it that they fit. If not, those that do are a prefix of the requests.
    fits = first + total <= cull.capacity;
    if (fits && total != 0u) atomicMax(counters.selected, first + total);
    for (uint level = 0u; level < detail_levels; ++level) {
        level_list_first[level] = first;
        first += level_count[level];
    }
}

void append(uvec4 instance, uint index, uint slot, uint level) {
    uint word = level * words_per_level + index / 32u;
    uint place = chosen_before[word] + uint(bitCount(chosen[word] & ((1u << (index % 32u)) - 1u)));
    selected[level_list_first[level] + place] =
        SelectedRecord(instance.x, instance.y, instance.z, instance.w, slot << 10 | level << 8 | place);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint group = work[2u * page[0].x] + gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (group >= work[2u * page[0].x + 1u]) return;
    uint patch_index = work[group];
    PatchRecord record = patches[patch_index];
    LookRecord look = looks[record.look];
    uvec4 words = page[record.first + group - record.first_group];
    ClusterRecord cluster = ClusterRecord(words.x, words.y, int(words.z), int(words.w));
    uint count = cluster.count_leaf & 0xffffu;
    // A patch's plants are stored along +z, and within that along +x. A camera that looks the other way lists them
    // backwards, so that near ones come first. Blades widen with depth, which gives the direction of view.
    bool backwards = dot(cull.min_width.xyz, mat3(look.ground.rotation) * vec3(0.6, 0.0, 1.0)) < 0.0;
    uint nth = group - record.first_group;
    uint slot = record.first_slot + (backwards ? record.clusters - 1u - nth : nth);
    uint slot_at = cull.slots_at + slot * slot_words;
    if (count == 0u || !cluster_is_visible(cluster, record, look)) {
        if (thread < detail_levels) work[slot_at + thread] = 0u;
        return;
    }

    uint bucket_limit = cull.may_overflow != 0u ? counters.bucket_limit : range_buckets;
    bool counting = cull.may_overflow != 0u && counters.limit_found == 0u;
    if (thread < detail_levels * words_per_level) chosen[thread] = 0u;
    if (thread == 0u) too_far = 0u;
    barrier();
    uint first = record.first + record.clusters + cluster.first;
    uvec4 instances[per_thread];
    uvec2 claims[per_thread];
    for (uint i = 0u; i < per_thread; ++i) {
        uint index = i * cull_group_size + thread;
        uvec3 claim = uvec3(0u);
        if (index < count) {
            instances[i] = page[first + (backwards ? count - 1u - index : index)];
            claim = levels_of(instances[i], record, look);
        }
        if (claim.y != 0u && (counting || claim.z >= bucket_limit)) {
            if (counting) atomicAdd(work[cull.ranges_at + claim.z], claim.y);
            atomicAdd(too_far, claim.y);
            claim.y = 0u;
        }
        if (claim.y > 0u) atomicOr(chosen[claim.x * words_per_level + index / 32u], 1u << (index % 32u));
        if (claim.y > 1u) atomicOr(chosen[(claim.x + 1u) * words_per_level + index / 32u], 1u << (index % 32u));
        claims[i] = claim.xy;
    }
    if (counting) return;
    barrier();
    if (thread < detail_levels) count_level(thread);
    barrier();
    if (thread == 0u) reserve(look);
    barrier();

    if (thread < detail_levels) {
        uint listed = fits ? level_count[thread] : 0u;
        work[slot_at + thread] = listed;
        if (listed != 0u) {
            atomicAdd(bins[look.first_bin + thread].x, listed);
            atomicAdd(work[cull.subtotals_at + slot / order_group_size * detail_levels + thread], listed);
        }
    }
    if (thread == detail_levels) work[slot_at + detail_levels] = patch_index;
    if (!fits) return;
    for (uint i = 0u; i < per_thread; ++i) {
        uint index = i * cull_group_size + thread;
        if (claims[i].y > 0u) append(instances[i], index, slot, claims[i].x);
        if (claims[i].y > 1u) append(instances[i], index, slot, claims[i].x + 1u);
    }
}
