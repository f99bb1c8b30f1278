// What C++ and GLSL share, written once: src/support/layout.hpp includes this file too, so it keeps to what both
// languages accept. Structs are packed by hand, so that std140, std430 and C++ agree on them.
// Each uniform block starts with words that no shader reads: Mesa 22.3's lavapipe bakes a block's first word into some
// shaders, and so compiles them again whenever it changes.

#include "gust_layers.glsl"

const uint texture_unit_count = 3u;
const uint storage_binding_count = 6u;

const uint detail_levels = 4u;
const uint cull_group_size = 64u;
const uint order_group_size = 256u;
const uint max_groups = 65535u;

// Each cluster that a cull tests has a slot: its plants at each level of detail, then its patch.
const uint slot_words = detail_levels + 1u;
const uint max_cluster_slots = 1u << 22;

// When more plants are visible than fit, the farthest are dropped, a bucket of range at a time.
const uint range_buckets = 4096u;

// Blades have two sets of bins, and each bin is a level with half the segments of the one before. The first set is for
// the few that are close: only the patches around the eye are listed for it, so it costs the rest nothing.
const uint blade_levels = 2u * detail_levels;
const uint first_close_level = 1u;
const uint first_far_level = detail_levels;
const uint last_textured_level = first_far_level + 1u;
const uint finest_segments = 64u;
// Each close level takes over this many times as far away as the one before.
const float close_ratio = 2.3f;

// Blades are drawn this many to a GL instance, since a GPU starts tiny instances slowly. A vertex's index is
// blade << 8 | 2 * row + edge, and its base vertex is level << 16.
const uint blades_per_batch = 128u;

const uint max_blade_surfaces = 64u;
const uint fresh_blade_seeds = 8u;  // of 64
const uint blade_texture_width = 128u;
const uint blade_texture_height = 1024u;
const uint blade_texture_levels = 8u;

// The uvec4s of a shaped plant, and those of its previous pose, which follow when the camera has a previous frame.
const uint plant_words = 3u;
const uint pose_words = 2u;

// The wind's noise repeats after this many gusts, and its flutter after this many seconds.
const uint gust_period = 256u;
const float flutter_period = 16.0f;

const uint trample_side = 512u;
const uint trample_group_side = 16u;
// Maps lie one above another in a texture, and each has two squares side by side: this frame's and the last's.
const uint max_trample_maps = 16u;

const uint max_local_gusts = 32u;

// What grew in one square of slots, a leaf of the cluster tree. A patch's records stand just before its instances.
struct ClusterRecord {
    uint first;        // from the patch's first instance
    uint count_leaf;   // count | leaf x << 16 | leaf z << 24. The count may be 0.
    int min_height;    // of the roots, in an instance's steps
    int max_height;
};

// A patch as one camera sees it.
struct PatchRecord {
    vec3 offset;  // the datum, from the origin of the cull
    float cell_size;
    vec2 plan_min;  // of the roots' x and z, from the datum
    vec2 plan_max;
    uint first;  // in uvec4s of its page
    uint clusters;
    uint first_slot;
    uint first_group;  // in the work buffer, where its page lists its clusters
    vec2 slope_unit;
    vec2 scale;
    float align_to_normal;
    uint random_yaw;
    float leaf_size;
    uint look;
    vec2 cull;            // start and end
    vec2 clump_fraction;  // the datum on the look's clump lattice
    ivec2 clump_cell;
    float range;      // nothing is drawn beyond it
    float most_kept;  // see most_kept_of
    ivec2 texel;          // the datum on the condition's lattice
    vec2 texel_fraction;  // negative if no tile of the condition is near its cell
    vec3 unused;
    float tallest;  // the condition's greatest height scale near its cell, and at least 1
};

// Where a ground lies, for positions from the origin of the cull.
struct GroundRecord {
    mat4 rotation;   // from its axes to the world's
    mat4 to_before;  // from where a point of it is to where that was one frame ago
    vec4 wind_turn;  // the world's x on its plan, now and one frame ago
    uint id;
    uint condition_time;
    uint trample_maps;  // a bit for each that it has now, and from max_trample_maps up for those of one frame ago
    uint unused;
};

// An instance that passed culling.
struct SelectedRecord {
    uint position, height, gradient, traits;
    uint claim;  // its cluster's slot << 10 | level << 8 | its place among the cluster's plants of that level
};

// A variety's Look as one camera sees it: distances are scaled and angles are radians.
struct LookRecord {
    vec3 root_colour;
    float height;  // of a mesh too
    vec3 tip_colour;
    float width;
    vec3 dry_colour;
    float dryness;
    vec3 tint;
    float tilt;
    vec3 wash_colour;
    float wash;
    float sink, growth;
    float sparseness;  // how many plants of the densest quality level each of this level's stands for
    float unused;
    float flatness;
    float close_distance;    // nearer blades are drawn by a record of their own, whose first bin is 0
    float surface_distance;  // nearer blades show their surface
    uint surface;            // among DrawUniforms::surfaces
    float taper, lean, curve, height_variation;
    float edge_height, clump_size, clump_height, clump_lean;
    float tufting, clump_colour, colour_variation, ground_blend;
    float far_ground_blend, occlusion, translucency, sheen;
    float roughness, roundness, stiffness, trample;
    float detail_distance, levels_per_octave, thin_distance, thinning;
    float shadow_distance;
    float reach;       // from its root at scale 1, before widening
    uint first_bin;    // one bin for each level of detail. All blades share theirs.
    uint mesh_levels;  // 0 for blades
    uvec2 type;        // its TypeKey, low half first
    float regrowth;    // as VarietyRegrowth::rate
    uint handle;       // the low half
    uint variant;      // a mesh has a record for each of its variants, which draws only those plants
    uint variants;
    float spread;  // the longest MeshSpread::offset, over the mesh's radius. With 0 a mesh grows whole as it is thinned.
    uint variant_padding;
    GroundRecord ground;
};

// Everything that moves plants, at one moment.
struct Motion {
    vec4 gusts[3];  // see sward_gust
    vec2 wind;      // direction * strength
    float flutter;
    float flutter_phase;  // time / flutter_period, wrapped
    uint first_local_gust;
    uint local_gust_count;
    uint first_trample_map;
    int trample_column;  // where its squares start in the texture
};

struct LocalGustRecord {
    vec3 centre;
    float radius;
    vec3 wind;
    float inner_radius;
    float outward;
    float swirl;
    float turbulence;
    float unused;
};

// Six for a frustum. A shadow camera has no near plane, and may have five more around what its parent sees.
const uint max_planes = 10u;

// The depth pyramid holds the farthest of the host's depths in squares of 4, 8 and so on up to 64 pixels. Its levels lie
// side by side in one texture: the first is half as wide as that, the next a quarter.
const uint pyramid_finest = 2u;  // as shifts
const uint pyramid_coarsest = 6u;
const uint pyramid_group_side = 1u << (pyramid_coarsest - pyramid_finest);

// "Farness" is window depth, negated if that is reversed.
struct OcclusionUniforms {
    mat4 to_pixels;  // to x and y in the viewport, and farness
    ivec2 corner;    // of the viewport, in the host's texture
    ivec2 size;
    float farness_sign;
    float margin;  // pixels
    float slack;   // a step of the host's depth buffer, or 0 for floats
    uint samples;  // 0 without occlusion culling
};

// Positions are from the origin of the cull: the camera's position, or a shadow camera's parent's.
struct CullUniforms {
    uvec4 unread;
    vec4 planes[max_planes];
    OcclusionUniforms occlusion;
    vec4 eye;         // a point, or with w = 0 the direction towards an orthographic camera
    vec4 min_width;   // of a blade at p: dot(min_width, vec4(p, 1))
    vec4 ground_map;  // uv = xz * ground_map.xy + ground_map.zw
    Motion now;
    Motion before;
    LocalGustRecord local_gusts[2u * max_local_gusts];
    vec4 trample_maps[2u * max_trample_maps];  // the corner, in its ground's axes; texels a metre
    uint capacity;  // of the lists of plants
    uint stride;    // uvec4s a plant
    uint casts_shadow;
    uint has_ground_map;
    float host_reach;
    uint bin_count;
    uint command_count;
    uint may_overflow;
    float nearest;      // no root is nearer
    float range_scale;  // from there to the furthest is 1
    uint slot_count;
    // The sections of the work buffer.
    uint slots_at;
    uint bin_bases_at;  // what to add to a slot's count of earlier plants, for each bin
    uint subtotals_at;  // the plants at each level, for each order_group_size slots
    uint ranges_at;     // the plants in each bucket of range
    uint condition_mask;  // the entries in the condition's table, less 1
};

// What near blades show of their look. Each word is four bytes from 0 to 1, and colours are square roots.
struct BladeSurface {
    uint strengths;           // veins, ragged, dry tips, taper
    uint dry_colour_texture;  // the last byte is its column in the atlas plus 1, or 0
    uint texture_root;        // the texture's gradient
    uint texture_tip;
};
const uint surface_column_shift = 24u;

struct DrawUniforms {
    uvec4 unread;
    mat4 view_projection;
    mat4 previous_view_projection;
    mat4 cascades[4];  // to texture coordinates and depth, less 0.5. They hold the bias.
    vec4 regions[4];   // where each cascade lies in its texture: its size, then its middle
    vec4 eye;
    vec3 to_sun;
    uint stride;
    vec3 sun_colour;
    uint cascade_count;
    vec3 sky_colour;
    uint flat_shadows;  // the cascades are in a 2D texture, not an array
    vec3 bounce_colour;
    uint alpha_to_coverage;
    vec2 jitter;
    vec2 to_texture;  // from a step in normalised device coordinates to one in texture coordinates
    vec4 pixel_size;      // in metres, at p: dot(pixel_size, vec4(p, 1))
    vec4 cascade_texels;  // in metres
    BladeSurface surfaces[max_blade_surfaces];  // the first is plain
};

// The head of a camera's counters. A bin's count and its first plant follow, for each bin.
struct CullCounters {
    uvec3 shape_groups;
    uint selected;
    uint requested;  // selected, and those that did not fit
    uint too_far;    // left out so that the rest fit
    uint triangles;
    uint clusters;  // that are visible
    uint limit_found;
    uint bucket_limit;
    uint unused_0, unused_1;
};

// OpenGL's DrawElementsIndirectCommand. Until the GPU fills it in, `first_plant` holds the bin.
struct DrawCommand {
    uint indices;
    uint instances;
    uint first_index;
    int base_vertex;
    uint first_plant;
};

struct TrampleUniforms {
    uvec4 unread;
    ivec2 shift;  // of the origin, in texels
    float rise;   // of the origin, in metres
    float recovered;
    float texel_size;
    uint trampler_count;
    vec2 ring;    // the complex number by which a frame multiplies each spring's state
    ivec2 source;  // the corners of the two squares
    ivec2 target;
    uint first_trampler;
    uint unused_0, unused_1, unused_2;
};

// In metres from the trample map's origin.
struct TramplerRecord {
    vec3 from;
    float radius;
    vec3 to;
    float unused;
};

// The condition is one array of uvec4s. It starts with a hash table, probed linearly, of (tile x, tile z, ground, where
// the tile is), which is 0 where an entry is empty. A tile starts with a row for each layer, the default's first: (the
// halves of its type key, where its words are, how many rows follow).
SWARD_SHARED uint condition_hash(uint x, uint z, uint ground) {
    uint bits = x * 0x9e3779b1u + z * 0x85ebca77u + ground * 0xc2b2ae3du;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    return bits ^ (bits >> 13);
}

SWARD_SHARED uint blade_segments(uint level) { return (finest_segments << first_close_level) >> level; }
SWARD_SHARED uint blade_indices(uint level) { return 3u * (2u * blade_segments(level) - 1u); }

// Plants of a lower rank than this are whole. Above it they shrink, and at thinning_band times it they are gone.
const float thinning_band = 1.25f;
SWARD_SHARED float kept_rank(LookRecord look, float range) {
    return pow(look.thin_distance / max(range, look.thin_distance * 0.5f), look.thinning);
}

// The greatest kept rank at which a patch that holds the plants below `rank_limit` lacks none that are drawn.
SWARD_SHARED float most_kept_of(float rank_limit) { return rank_limit < 1.0f ? rank_limit / thinning_band : 1e9f; }

// What makes up for the plants that have dropped out. A mesh's stems and heads swell, and one that has no spreads grows
// whole, and only a little.
const float max_blade_widening = 48.0f;
const float max_mesh_swelling = 8.0f;
const float max_mesh_growth = 1.6f;
SWARD_SHARED float widening_of(LookRecord look, float kept) {
    float widening = max(2.0f / (kept * (1.0f + thinning_band)), 1.0f);
    if (look.mesh_levels == 0u) return min(widening, max_blade_widening);
    return min(sqrt(widening), look.spread > 0.0f ? max_mesh_swelling : max_mesh_growth);
}

// No part of a plant of scale 1 is further than this from its root, however it bends: plants keep their length.
SWARD_SHARED float reach_at(LookRecord look, float kept) {
    float widening = widening_of(look, kept);
    if (look.mesh_levels == 0u) return look.reach + look.width * widening * look.sparseness * 1.5f;
    return look.spread > 0.0f ? look.reach * (1.0f + look.spread * widening) : look.reach * widening;
}

// A baked vertex's kind is its sward::Tissue, plus `turned_kind` if it faces the eye.
const uint tissue_foliage = 0u;
const uint tissue_leaf = 1u;
const uint tissue_solid = 2u;
const uint tissue_petal = 3u;
const uint tissue_down = 4u;
const uint turned_kind = 8u;
