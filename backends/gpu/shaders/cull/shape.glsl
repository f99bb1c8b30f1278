// Turns each selected instance into a plant: its clump, its size at this distance, its wear, its bend and its colours.

#include "cull/common.glsl"
#include "cull/clumps.glsl"
#include "cull/forces.glsl"
#include "cull/wear.glsl"
#include "field.glsl"
#include "plant.glsl"

layout(local_size_x = cull_group_size) in;

layout(std430, SWARD_STORAGE(4)) writeonly buffer SwardPlants { uvec4 plants[]; };
layout(SWARD_TEXTURE(2)) uniform sampler2D ground_map;

// What the host's hooks are told.
struct SwardPlant {
    vec3 root;  // from the camera's position, or a shadow camera's parent's
    vec3 ground_normal;
    float height;
    float stiffness;
    float phase;
    bool previous;  // this is for its pose one frame ago
};

// Of the plant that the hooks are asked about. They are no members, since a hook may construct a SwardPlant.
uvec2 sward_identity = uvec2(0u);
uint sward_look() { return sward_identity.x; }    // the low 32 bits of its LookHandle
uint sward_ground() { return sward_identity.y; }  // its GroundId
// In sward_host_ground: how much of the plant's blend is its look's ground_blend, and not its far_ground_blend.
float sward_near_blend = 1.0;
float sward_near_share() { return sward_near_blend; }

#include "host"

// Its clump, frame and normal are in its ground's axes, and so is a pose until it is finished.
struct Plant {
    SwardPlant site;
    Clump clump;
    mat3 frame;   // x and z turned by the yaw; y is the way it grows
    vec3 ground_normal;
    vec4 draws;   // height, lean, curve, dryness
    float tint;
    float scale;
    float stature;  // its height against its neighbours', around 1
    float size;   // a blade's length, or a mesh's scale
    float width;
    float range;
    float kept;
    float fade;   // 0 at the start cull distance, 1 at the end
    float detail;
    float lean;  // of a blade in still air: its tilt at the root, and how much further its tip tilts
    float curve;
    float clump_hold;  // how far its clump and the wind choose its direction
    float fallen;      // 1 for a cut blade that is drawn as its own clipping
    Wear wear;
};

vec2 direction_of(float turns) { return vec2(cos(turns * 6.283185307), sin(turns * 6.283185307)); }
vec2 limited(vec2 v, float most) { return v * (most / max(length(v), most)); }
vec2 unit(vec2 v) { return v / max(length(v), 1e-4); }

// look.reach allows for the greatest value of this.
float height_factor(Plant plant, LookRecord look) {
    float clumped = sward_clump_factor(look.clump_height, plant.clump.draws.x, plant.clump.drifts.x);
    float own = sward_own_factor(look.height_variation, plant.draws.x);
    float rim = look.mesh_levels == 0u ? sward_rim_factor(look.tufting, length(plant.clump.outward)) : 1.0;
    return clumped * own * rim;
}

// Turns a frame so that its y leans by `angle` towards a direction in its own x and z.
mat3 leaning(mat3 frame, float angle, vec2 direction) {
    vec3 up = frame * vec3(direction.x * sin(angle), cos(angle), direction.y * sin(angle));
    return mat3(swing(frame[0], frame[1], up), up, swing(frame[2], frame[1], up));
}

void sward_resize(inout Plant plant, float factor) {
    plant.size *= factor;
    plant.site.height *= factor;
}

Plant grow(uvec4 instance, PatchRecord record, LookRecord look) {
    SwardFrame frame = SwardFrame(record.cell_size, record.slope_unit, record.scale, record.align_to_normal,
                                  record.random_yaw != 0u);
    vec3 local = sward_root(instance, record.cell_size);
    uint seed = sward_mix32(instance.w & 0xffffff00u);
    Plant plant;
    plant.draws = unpackUnorm4x8(seed);
    plant.clump = clump_at(record, look, local.xz, (unpackUnorm2x16(sward_mix32(seed)) - 0.5) * 0.3);
    plant.frame = sward_rotation(instance, frame);
    plant.tint = sward_draw(instance, sward_stream_tint);
    plant.scale = sward_scale(instance, frame);
    plant.ground_normal = sward_ground_normal(instance, record.slope_unit);
    vec3 root = root_of(instance, record, look);
    plant.range = length(root);
    plant.fade = clamp((plant.range - record.cull.x) / max(record.cull.y - record.cull.x, 1e-3), 0.0, 1.0);
    plant.detail = detail_at(look, instance, plant.range);

    float kept = kept_in(record, look, plant.range);
    plant.kept = kept;
    float presence = presence_of(sward_draw(instance, sward_stream_rank), kept);
    if (cull.casts_shadow != 0u) presence *= 1.0 - smoothstep(0.5, 1.0, plant.range / look.shadow_distance);
    float standing = 1.0 - plant.fade * plant.fade;
    plant.stature = height_factor(plant, look);
    plant.size = plant.scale * plant.stature * standing * sward_edge_factor(look.edge_height, sward_weight(instance));
    if (look.mesh_levels == 0u) {
        // Coarser levels cut a blade's corners, and this gives the area back.
        float fullness = 1.0 + (0.45 - 0.4 * look.taper) * (0.15 * smoothstep(1.45, 2.0, plant.detail) + 0.85 * smoothstep(2.45, 3.0, plant.detail));
        float width = look.width * plant.scale * sward_width_factor(plant.tint) * widening_of(look, kept) * fullness;
        // A lower quality level grows fewer, and they widen to cover the same ground, except where that would show.
        width *= pow(look.sparseness, mix(0.4, 1.0, smoothstep(1.0, 12.0, plant.range)));
        plant.width = max(width, dot(cull.min_width, vec4(root, 1.0))) * presence * min(standing * 4.0, 1.0);
        plant.size *= look.height;
    } else {
        plant.width = dot(cull.min_width, vec4(root, 1.0)) * presence * min(standing * 4.0, 1.0);
        plant.size *= (look.spread > 0.0 ? 1.0 : widening_of(look, kept)) * presence * look.growth;
        plant.frame = leaning(plant.frame, sward_mesh_tilt(look.tilt, plant.draws.y), direction_of(plant.draws.z));
    }
    plant.site = SwardPlant(root, mat3(look.ground.rotation) * plant.ground_normal,
                            look.mesh_levels == 0u ? plant.size : plant.size * max(look.height - look.sink, 0.0), look.stiffness,
                            sward_draw(instance, sward_stream_phase), false);
    sward_identity = uvec2(look.handle, look.ground.id);
#ifdef SWARD_HOST_SIZE
    sward_resize(plant, max(sward_host_size(plant.site), 0.0));
#endif
    bool is_blade = look.mesh_levels == 0u;
    plant.lean = is_blade ? sward_blade_lean(look.lean, look.tufting, plant.draws.y, length(plant.clump.outward)) : 0.0;
    plant.curve = is_blade ? sward_blade_curve(look.curve, plant.draws.z) : 0.0;
    plant.wear = wear_of(record, look, local.xz, plant.site.height, min(plant.lean, 1.25), plant.curve, seed);
    sward_resize(plant, plant.wear.scale);
    // A blade is made shorter. A mesh keeps its size, and loses the fragments above the cut.
    plant.site.height *= plant.wear.length_left;
    if (is_blade) plant.size *= plant.wear.length_left;
    // Stubble is the narrow foot of the blade, and no longer has its neighbours to hold it up. Far blades stand for many,
    // and keep their width.
    float stubble = is_blade ? 1.0 - smoothstep(0.05, 0.5, plant.wear.length_left) : 0.0;
    plant.width = mix(plant.width, max(0.75 * plant.width, min(plant.width, dot(cull.min_width, vec4(root, 1.0)))), stubble * min(kept, 1.0));
    plant.lean += stubble * 0.7 * plant.draws.z * plant.draws.z;
    // Burnt stumps curl over and crumble, and so hide the ground.
    plant.lean += stubble * plant.wear.charred * 0.6 * plant.draws.y;
    plant.width *= 1.0 + stubble * plant.wear.charred * min(kept, 1.0);
    // Some are drawn as what was cut off them: longer, and lying on the ground, no higher than about the cut.
    plant.fallen = stubble > 0.0 ? smoothstep(0.0, 0.15, 0.55 * stubble - unpackUnorm4x8(sward_mix32(seed + 2u)).x) : 0.0;
    plant.size /= mix(1.0, max(0.22, 2.5 * plant.wear.length_left), plant.fallen);
    plant.width *= 1.0 - 0.2 * plant.fallen * min(kept, 1.0);
    plant.clump_hold = 1.0 - 0.85 * stubble;
    // The last level draws even stubble as triangles, and this gives the area back.
    plant.width *= 1.0 + 0.45 * (1.0 - plant.wear.outline_left) * smoothstep(2.45, 3.0, plant.detail);
    return plant;
}

// A blade that is seen edge-on turns part of its width to the eye. A far one stands for many, and turns all of it.
vec3 thickened(vec3 side, vec3 chord, vec3 to_eye, float widening) {
    vec3 across = cross(chord, to_eye);
    across /= max(length(across), 0.05 * length(to_eye) + 1e-6);
    float shown = dot(side, across);
    float least = mix(0.8, 0.3, 1.0 / widening);
    float wanted = sqrt(mix(shown * shown, 1.0, least * least));
    vec3 turned = side * (1.0 - 0.5 * least) + across * ((shown < 0.0 ? -wanted : wanted) - shown * (1.0 - 0.5 * least));
    // On average a turned blade shows more of itself, which would make far grass thicker than near.
    return turned * mix(0.78, 1.0, 1.0 / widening);
}

void pose_blade(inout Pose pose, Plant plant, LookRecord look, Forces forces, vec3 to_eye) {
    vec2 own = unit(plant.frame[2].xz);
    // The wind combs them, so that their flat sides face it.
    vec2 combed = own * (1.0 - look.clump_lean) + direction_of(plant.clump.draws.y) * look.clump_lean * 0.9 +
                  plant.clump.outward * look.tufting * 3.0 + forces.sway * 0.9;
    vec2 facing = unit(mix(own, combed, plant.clump_hold));
    // Stubble has only the start of the curve, and gives the wind little to take hold of.
    float left = plant.wear.length_left;
    vec2 root_tilt = limited(facing * plant.lean + forces.sway * (0.36 * left), 1.25);
    vec2 tip_tilt = limited(facing * (plant.lean + plant.curve * left) + (forces.sway + forces.flutter) * left, max_tilt);

    // Flattened blades fan out a little, and lie along the ground rather than level.
    vec2 pushed = unit(forces.pushed + own * 0.35 * forces.trampled);
    root_tilt = mix(root_tilt, pushed * (1.2 + 0.25 * plant.draws.y), forces.trampled);
    tip_tilt = mix(tip_tilt, pushed * 1.65, forces.trampled);
    vec3 up = normalize(mix(plant.frame[1], plant.ground_normal, forces.trampled));
    vec3 first = swing(tilted(root_tilt), vec3(0, 1, 0), up);
    vec3 last = swing(tilted(tip_tilt), vec3(0, 1, 0), up);

    // Simpson's rule for the curve's length, which the legs are then scaled to keep at 1.
    float cosine_squared = 0.5 + 0.5 * dot(first, last);
    float arc = (sqrt(cosine_squared) + 4.0 * sqrt(0.25 + 0.75 * cosine_squared) + 1.0) / 6.0;
    pose.a = first * (0.5 / arc);
    pose.b = pose.a + last * (0.5 / arc);

    vec3 chord = normalize(pose.b + up * 1e-3);
    vec3 side = swing(vec3(-facing.y, 0.0, facing.x), vec3(0, 1, 0), chord);
    pose.side = thickened(side, chord, to_eye, widening_of(look, plant.kept));
    // The stored vector must fit in -1..1.
    float excess = max(length(pose.side), 1.0);
    pose.side /= excess;
    pose.width *= excess;
}

void pose_mesh(inout Pose pose, Plant plant, Forces forces) {
    vec2 pushed = unit(forces.pushed + unit(plant.frame[2].xz) * 0.2 * forces.trampled);
    vec2 tilt = mix(limited(forces.sway * 0.6 + forces.flutter * 0.35, 1.2) * plant.wear.length_left, pushed * 1.4, forces.trampled);
    pose.a = plant.frame[1];
    pose.b = vec3(tilt.y, 0.0, -tilt.x) / max_tilt;
    pose.side = plant.frame[0];
}

// From the world's plan to a ground's, on which the world's x is `turn`.
vec2 to_ground(vec2 plan, vec2 turn) { return plan.x * turn + plan.y * vec2(-turn.y, turn.x); }

Pose pose_at(Plant plant, LookRecord look, Motion motion, bool previous, out Forces forces) {
    mat3 rotation = mat3(look.ground.rotation);
    vec3 on_ground = plant.site.root * rotation;
    vec3 to_eye = (cull.eye.xyz - plant.site.root * cull.eye.w) * rotation;
    plant.site.previous = previous;
    if (previous) {
        plant.site.root = (look.ground.to_before * vec4(plant.site.root, 1.0)).xyz;
        plant.site.ground_normal = mat3(look.ground.to_before) * plant.site.ground_normal;
        rotation = mat3(look.ground.to_before) * rotation;
    }
    forces = Forces(vec2(0.0), vec2(0.0), 0.0, vec2(0.0), 0.0);
    float pliancy = (1.0 - look.stiffness) * (0.8 + 0.4 * plant.draws.z);
    blow(forces, motion, plant.site.root.xz, plant.site.phase, pliancy);
#ifdef SWARD_HOST_BEND
    forces.sway = sward_host_bend(plant.site, forces.sway);
#endif
    Pose pose = Pose(plant.site.root, plant.size, plant.width, vec3(0.0), vec3(0.0), vec3(0.0), 1.0);
#ifdef SWARD_HOST_ROOT
    pose.root = sward_host_root(plant.site);
    vec3 moved = (pose.root - plant.site.root) * rotation;
    on_ground += moved;
    to_eye -= moved * cull.eye.w;
#endif
    vec2 turn = previous ? look.ground.wind_turn.zw : look.ground.wind_turn.xy;
    forces.sway = to_ground(forces.sway, turn);
    forces.flutter = to_ground(forces.flutter, turn);
    blow_locally(forces, motion, pose.root, rotation, plant.site.phase, pliancy);
    uint maps = bitfieldExtract(look.ground.trample_maps, int(motion.first_trample_map), int(max_trample_maps));
    tread(forces, motion, maps, on_ground, plant.site.height, look.trample);
    if (look.mesh_levels == 0u) {
        forces.trampled = max(forces.trampled, plant.fallen);
        pose_blade(pose, plant, look, forces, to_eye);
    } else {
        pose_mesh(pose, plant, forces);
        if (look.spread > 0.0) pose.a /= widening_of(look, plant.kept);
    }
    pose.a = rotation * pose.a;
    pose.b = rotation * pose.b;
    pose.side = rotation * pose.side;
    if (look.mesh_levels != 0u) pose.root -= rotation * plant.frame[1] * (look.sink * plant.size);
    return pose;
}

// The colour under a plant, and in alpha how far it is known.
vec4 ground_under(SwardPlant site) {
#ifdef SWARD_HOST_GROUND
    return sward_host_ground(site);
#else
    vec2 uv = site.root.xz * cull.ground_map.xy + cull.ground_map.zw;
    bool inside = cull.has_ground_map != 0u && all(equal(uv, clamp(uv, 0.0, 1.0)));
    return inside ? textureLod(ground_map, uv, 0.0) : vec4(0.0);
#endif
}

Finish finish_of(Plant plant, LookRecord look, Forces forces, uint level) {
    Finish finish;
    // By 60 m a blade is too small for its own shading to be more than noise.
    float farness = mix(plant.range * plant.range / (plant.range * plant.range + 900.0), 1.0, plant.fade);
    float contrast = 1.0 - 0.7 * farness;
    float brightness = sward_brightness(look.colour_variation * contrast, plant.tint, look.clump_colour, plant.clump.draws.z);
    float ending = smoothstep(0.0, 0.8, plant.fade);
    float blend = mix(look.ground_blend, look.far_ground_blend, ending);
    sward_near_blend = look.ground_blend * (1.0 - ending) / max(blend, 1e-6);
    vec4 ground = ground_under(plant.site);
    float grounded = ground.a * blend;
    float kept = plant.wear.colour_kept;
    vec3 added = plant.wear.colour_added;
#ifdef SWARD_HOST_COLOUR
    vec4 dye = clamp(sward_host_colour(plant.site), 0.0, 1.0);
    added += dye.rgb * (dye.a * kept);
    kept *= 1.0 - dye.a;
#endif

    if (look.mesh_levels == 0u) {
        float dryness = sward_dryness(look.dryness, plant.clump.drifts.y, look.clump_colour, plant.clump.draws.w);
        float dead = sward_is_dead(look.dryness, plant.draws.w) ? contrast : 0.0;
        vec3 tip = mix(look.tip_colour, look.dry_colour, max(dryness, dead));
        vec3 root = mix(look.root_colour, look.dry_colour * 0.5, dead * 0.7);
        // Whatever colour it has taken, it is darker at the root.
        tip = tip * kept + added;
        root = root * kept + added * mix(0.6, 0.35, plant.wear.charred);
        vec3 field = mix(root, tip, 0.75);
        // Trampled blades are as pale as in a gust.
        brightness *= sward_stature_shade(plant.stature) * (1.0 - 0.2 * plant.fallen);
        float gust = mix(forces.gust * mix(0.7, 1.0, farness), 0.2, forces.trampled) * plant.wear.length_left;
        finish.root_colour = sward_gust_colour(mix(mix(root, field, 0.6 * farness) * brightness, ground.rgb, grounded), gust);
        finish.tip_colour = sward_gust_colour(mix(mix(tip, field, 0.6 * farness) * brightness, ground.rgb, grounded), gust);
        finish.roundness = look.roundness;
        finish.taper = look.taper;
        finish.left = plant.wear.outline_left;
    } else {
        brightness *= sward_relative_shade(plant.stature) * sward_gust_shade(forces.gust * farness * plant.wear.length_left);
        float wash = sward_wash(look.wash, plant.draws.w);
        added += look.wash_colour * (wash * kept);
        kept *= 1.0 - wash;
        finish.root_colour = 0.5 * brightness * look.tint;
        finish.taper = 1.0 - kept * (1.0 - grounded);
        finish.tip_colour = mix(added * brightness, ground.rgb, grounded) / max(finish.taper, 1e-4);
        finish.roundness = level > uint(plant.detail) ? 1.0 : 0.0;
        finish.left = mix(min(look.sink / look.height, 1.0), 1.0, plant.wear.length_left);
    }
    // A tuft is lit as a dome, which still shows its shape where it casts no shadow.
    vec2 dome = plant.clump.outward * (look.mesh_levels == 0u ? 1.4 * look.tufting * (1.0 - plant.fade) * (1.0 - look.flatness) : 0.0);
    finish.ground_normal = mat3(look.ground.rotation) * normalize(plant.ground_normal + vec3(dome.x, 0.0, dome.y));
    finish.occlusion = mix(look.occlusion * (1.0 - 0.25 * farness), 0.36, plant.fade) * (1.0 - 0.7 * forces.trampled) *
                       mix(0.7, 1.0, plant.wear.length_left);
    finish.translucency = look.translucency * mix(0.5, 1.0, plant.wear.outline_left) * (1.0 - plant.wear.charred);
    finish.glow = plant.wear.glow;
    // The selection decides the level. Where rounding puts this a hair to the other side, so does the morph.
    float detail = is_close(look) ? close_detail_at(look, plant.range) : plant.detail;
    finish.morph = look.mesh_levels == 0u && level != uint(detail) ? float(level < uint(detail)) : morph_of(look, detail);
    // The first half of a look's flatness takes a blade to the light of the field, and the second to the ground's normal.
    float impersonal = mix(farness, 2.0, look.flatness);
    finish.farness = min(impersonal, 1.0);
    finish.flatness = impersonal - finish.farness;
    finish.sheen = look.sheen * (1.0 - look.flatness) * (1.0 - plant.fade) * (1.0 - 0.9 * plant.wear.charred) * (1.0 - 0.8 * plant.fallen);
    finish.roughness = look.roughness;
    return finish;
}

void main() {
    uint nth = (gl_WorkGroupID.y * max_groups + gl_WorkGroupID.x) * cull_group_size + gl_LocalInvocationIndex;
    if (nth >= counters.selected) return;
    Selection selection = selection_at(nth);
    uint level = selection.level;
    PatchRecord record = patches[selection.patch_index];
    LookRecord look = looks[record.look];
    Plant plant = grow(selection.instance, record, look);
    uint word = selection.place * cull.stride;

    Forces forces;
    Pose pose = pose_at(plant, look, cull.now, false, forces);
#ifdef SWARD_HOST_SUNLIGHT
    if (cull.casts_shadow == 0u) pose.sunlight = clamp(sward_host_sunlight(plant.site), 0.0, 1.0);
#endif
    Finish finish = finish_of(plant, look, forces, level);
    uint seed = (sward_mix32(selection.instance.w >> 8) >> 26) & (plant.wear.colour_kept < 0.6 ? fresh_blade_seeds - 1u : 63u);
    uint marks = plant.range < look.surface_distance ? look.surface << 6 | seed : 0u;
    uvec4 first, second;
    pack_pose(pose, spare_bits_of(finish), first, second);
    plants[word] = first;
    plants[word + 1u] = second;
    uvec4 third = pack_finish(finish);
    if (look.mesh_levels == 0u) third.w = with_marks(third.w, marks);
    plants[word + 2u] = third;
    if (cull.stride > plant_words) {
        pack_pose(pose_at(plant, look, cull.before, true, forces), uvec3(0u), first, second);
        plants[word + plant_words] = first;
        plants[word + plant_words + 1u] = second;
    }
}
