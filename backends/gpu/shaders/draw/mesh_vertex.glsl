// A mesh's vertices, for both rasterisers. Each swings about the root, the further the higher it is, so nothing
// stretches away from it.

#include "draw/vertex.glsl"

vec3 sward_rotated(vec3 v, vec4 quaternion) { return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v); }

mat3 frame_of(Pose pose, float along) {
    vec3 up = normalize(pose.a);
    vec3 x = normalize(pose.side - up * dot(pose.side, up));
    float bend = max(length(pose.b), 1e-6);
    float half_angle = bend * (0.5 * max_tilt * (0.4 + 0.6 * along * along) * min(along * 8.0, 1.0));
    vec4 turn = vec4(pose.b * (sin(half_angle) / bend), cos(half_angle));
    vec3 y = sward_rotated(up, turn);
    x = sward_rotated(x, turn);
    return mat3(x, y, cross(x, y));
}

// A stem is widened at most this many times, so that a far plant isn't all stem.
const float sward_most_stem_widening = 12.0;

// Where a vertex is, and its normal on whichever side.
vec3 sward_mesh_point(Pose pose, vec4 core_along, vec3 normal, vec3 spread, bool is_turned, out vec3 facing) {
    mat3 frame = frame_of(pose, core_along.w);
    vec3 core = pose.root + frame * core_along.xyz * pose.size;
    float radius = max(length(spread), 1e-9);
    facing = frame * normal;
    if (is_turned) {
        vec3 to_eye = to_eye_from(core);
        vec3 across = cross(facing, to_eye);
        across *= inversesqrt(dot(across, across) + 1e-12);
        frame = mat3(across, cross(to_eye, across), to_eye);
        facing = normalize(frame * (spread / radius) + to_eye * 0.7);
    }
    float swelling = inversesqrt(dot(pose.a, pose.a));
    float least = min(0.5 * pose.width / radius, sward_most_stem_widening * pose.size);
    return core + frame * spread * max(swelling * pose.size, least);
}

// The shares of the sun that a tissue sends to the eye (x, and y with a leaf's tint), and of the sky (z).
vec3 sward_tissue_light(uint tissue, vec3 normal, vec3 to_eye, Finish finish) {
    float facing = dot(normal, sward_view.to_sun);
    float behind = 0.5 - 0.5 * dot(to_eye, sward_view.to_sun);
    float halo = behind * behind * behind;
    float reflected = 0.07 + 0.85 * max(facing, 0.0);
    float through = 0.08 + max(-facing, 0.0) * (0.6 + 0.7 * halo);
    float sky = 0.7 + 0.35 * normal.y;
    if (tissue == tissue_solid) through = 0.25 * halo;
    if (tissue == tissue_down) {
        reflected = 0.36 + 0.34 * facing;
        through = 0.05 + 0.75 * halo;
    }
    // From afar it has the light of the field, as sward_bloom_light does.
    vec3 light = mix(vec3(reflected, through, sky), vec3(sward_canopy(finish.ground_normal, to_eye, sward_view.to_sun), 0.85),
                     finish.farness * finish.farness);
    light.y *= finish.translucency;
    return tissue >= tissue_petal ? vec3(light.x + light.y, 0.0, light.z) : light;
}

// Sets the varyings, and returns the clip position. The arguments are a BakedVertex.
vec4 mesh_vertex(ShapedPlant plant, vec4 core_along, vec4 normal_traits, vec4 colour_u, vec4 spread_v) {
    Pose pose = plant.pose;
    Finish finish = plant.finish;
    uint kind = uint(normal_traits.w * 0.5);
    uint tissue = kind & (turned_kind - 1u);

    vec3 normal;
    vec3 previous = sward_mesh_point(plant.before, core_along, normal_traits.xyz, spread_v.xyz, kind >= turned_kind, normal);
    vec3 position = sward_mesh_point(pose, core_along, normal_traits.xyz, spread_v.xyz, kind >= turned_kind, normal);
    vec4 clip = emit_position(position, previous);

    // Both sides are drawn. A sheet that faces away shows its back, and turns over gradually as it passes edge-on. Any
    // other normal is mirrored towards the eye, which leaves upright normals upright.
    vec3 to_eye = to_eye_from(position);
    float shown = dot(normal, to_eye);
    if (tissue == tissue_leaf || tissue == tissue_petal) {
        normal = normalize(normal * clamp(shown * 6.0, -1.0, 1.0) + to_eye * 0.1);
    } else {
        normal -= 2.0 * min(shown, 0.0) * to_eye;
    }
    float along = min(core_along.w / max(finish.left, 0.004), 1.0);
    // Heads and broad leaves close over a dense stand, so its shade starts higher up than among blades.
    if (tissue != tissue_foliage) along *= mix(1.0, along * along, smoothstep(0.5, 0.9, finish.occlusion));
    emit_light(normal, vec3(0.0), to_eye, along, finish, pose.sunlight, 0.0);
    if (tissue != tissue_foliage) {
        vec3 light = sward_tissue_light(tissue, normal, to_eye, finish) * sward_v_material.x;
        sward_v_light.xyw = light * vec3(pose.sunlight, pose.sunlight, 1.0);
    }
    sward_v_albedo = colour_u.rgb * finish.root_colour * 2.0;
    sward_v_uv = vec2(colour_u.w, spread_v.w);
    sward_v_uncut = finish.left < 0.999 ? finish.left - core_along.w : 1.0;
    sward_v_ground = vec4(finish.tip_colour, finish.taper);
    sward_v_cuts = vec3(normal_traits.w - 2.0 * float(kind), finish.roundness > 0.5 ? vec2(0.0, finish.morph) : vec2(finish.morph, 1.0));
    return clip;
}
