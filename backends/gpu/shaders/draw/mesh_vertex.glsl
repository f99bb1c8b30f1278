// A mesh's vertices, for both rasterisers. Each swings about the root, the further the higher it is, so nothing
// stretches away from it.

#include "draw/vertex.glsl"

vec3 sward_rotated(vec3 v, vec4 quaternion) { return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v); }

mat3 frame_of(Pose pose, float along) {
    vec3 x = normalize(pose.side - pose.a * dot(pose.side, pose.a));
    float bend = max(length(pose.b), 1e-6);
    float half_angle = bend * (0.5 * max_tilt * (0.4 + 0.6 * along * along) * min(along * 8.0, 1.0));
    vec4 turn = vec4(pose.b * (sin(half_angle) / bend), cos(half_angle));
    vec3 y = sward_rotated(pose.a, turn);
    x = sward_rotated(x, turn);
    return mat3(x, y, cross(x, y));
}

// Sets the varyings, and returns the clip position.
vec4 mesh_vertex(ShapedPlant plant, vec4 position_along, vec4 normal_cutoff, vec3 colour, vec2 uv) {
    Pose pose = plant.pose;
    Finish finish = plant.finish;

    mat3 frame = frame_of(pose, position_along.w);
    vec3 position = pose.root + frame * position_along.xyz * pose.size;
    vec3 previous = plant.before.root + frame_of(plant.before, position_along.w) * position_along.xyz * plant.before.size;
    vec4 clip = emit_position(position, previous);

    // Both sides are drawn. One that faces away is mirrored towards the eye, which leaves upright normals upright.
    vec3 to_eye = to_eye_from(position);
    vec3 normal = frame * normal_cutoff.xyz;
    normal -= 2.0 * min(dot(normal, to_eye), 0.0) * to_eye;
    emit_light(normal, vec3(0.0), to_eye, min(position_along.w / max(finish.left, 0.004), 1.0), finish, pose.sunlight);
    sward_v_albedo = colour * finish.root_colour * 2.0;
    sward_v_uv = uv;
    sward_v_uncut = finish.left < 0.999 ? finish.left - position_along.w : 1.0;
    sward_v_ground = vec4(finish.tip_colour, finish.taper);
    sward_v_cuts = vec3(normal_cutoff.w, finish.roundness > 0.5 ? vec2(0.0, finish.morph) : vec2(finish.morph, 1.0));
    return clip;
}
